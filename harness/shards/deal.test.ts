import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../errors.js";
import { trialOf } from "../results/stored-run.fixture.js";
import { estimate } from "../run/estimate.js";
import { fakeJob } from "../run/job.fixture.js";
import { plannerOf, trialsOfShare } from "../run/planner.js";
import { trialId } from "../study/rounds.js";
import { deal } from "./deal.js";
import { parseShard, requireShardable } from "./shard.js";
import { shardsOf } from "./shards.fixture.js";

const SEEDED = { seed: 1, numRuns: 60 };
const studies = fc.record({
  client: fc.constantFrom("tool", "tool,browser", "tool,browser,tool"),
  protocol: fc.constantFrom("h2", "h2,h3", "h3,h3"),
  link: fc.constantFrom("1gbit", "1gbit,2gbit", "1gbit,2gbit,3gbit,4gbit,5gbit"),
  rounds: fc.integer({ min: 1, max: 7 }),
  extra: fc.constantFrom({}, { capture: true }, { profile: true, qlog: true, extraRounds: "2" }),
});
const jobFor = ({ rounds, extra, ...factors }) => fakeJob(factors, { rounds: String(rounds), ...extra });
const counts = fc.integer({ min: 1, max: 12 });

describe("shards", () => {
  it("partition the trials, extra ones too, and part no pair", () => {
    fc.assert(
      fc.property(studies, counts, (asked, count) => {
        const job = jobFor(asked);
        const { capture, profile, qlog, extraRounds = 1 } = asked.extra;
        const turns = Object.entries({ measure: true, capture, profile, qlog }).flatMap(([purpose, isOn]) =>
          Array.from(
            { length: isOn ? Number(purpose === "measure" ? asked.rounds : extraRounds) : 0 },
            (_, index) => [index + 1, purpose],
          ),
        );
        const shares = shardsOf(job, count).map(({ share }) => share.trials);
        expect(shares.flat().sort()).toEqual(
          turns.flatMap((turn) => job.plan.cells.map((cell) => trialId(cell, ...turn))).sort(),
        );
        const shardWith = (cell, turn) => shares.findIndex((ids) => ids.includes(trialId(cell, ...turn)));
        for (const turn of turns)
          for (const { baseline, candidate } of job.plan.pairs)
            expect(shardWith(baseline, turn)).toBe(shardWith(candidate, turn));
      }),
      SEEDED,
    );
  });

  it("of a suite are within one block of an even share of the time", () => {
    fc.assert(
      fc.property(fc.array(studies, { minLength: 1, maxLength: 3 }), counts, (asked, count) => {
        const jobs = asked.map(jobFor);
        const timeOf = (own) => own.reduce((sum, job) => sum + estimate(job).durationMs, 0);
        // Two protocols, clients and links of extra trials: 4 of 4 s and 4 of 7 s.
        const longestBlockMs = 44_000;
        for (const own of deal(jobs, count))
          expect(timeOf(own)).toBeLessThanOrEqual(timeOf(jobs) / count + longestBlockMs);
      }),
      SEEDED,
    );
  });

  it("are whole rounds where those come out even", () => {
    const shards = shardsOf(fakeJob({ link: "1gbit,2gbit,3gbit" }, { rounds: "6" }), 3);
    const rounds = shards.map((job) => [...new Set(trialsOfShare(job, job.share).map(({ round }) => round))]);
    expect(rounds).toEqual([
      [1, 4],
      [2, 5],
      [3, 6],
    ]);
  });

  it("weigh time and not trials", () => {
    const job = fakeJob({ client: "browser,tool,tool,tool,tool" }, { rounds: "1" });
    expect(shardsOf(job, 2).map(estimate)).toMatchObject([
      { trialCount: 2, durationMs: 8000 },
      { trialCount: 8, durationMs: 8000 },
    ]);
  });

  it("keep the cells of a two-level design together, and may then be empty", () => {
    const job = fakeJob({ link: "1gbit,2gbit" }, { rounds: "1" });
    expect(shardsOf(job, 2).map(({ share }) => share.trials.length)).toEqual([4, 0]);
  });

  it("run their own trials once each, wherever they are interrupted", () => {
    fc.assert(
      fc.property(studies, counts, (asked, count) => {
        const job = shardsOf(jobFor(asked), count)[0];
        const planner = plannerOf(job);
        const finished = [];
        for (let next = planner(finished); next.block.length > 0; next = planner(finished)) {
          expect(next.pendingCount).toBe(job.share.trials.length - finished.length);
          finished.push(trialOf(next.block[0].id));
        }
        expect(finished.map(({ id }) => id).sort()).toEqual(job.share.trials.toSorted());
      }),
      SEEDED,
    );
  });
});

describe("--shard", () => {
  it.each([
    ["0/3", /count from 1/],
    ["4/3", /no shard 4 of 3/],
    ["1/0", /from 1 to 1000/],
    ["1/1001", /from 1 to 1000/],
    ["2", /is not I\/N/],
    ["-1/3", /is not I\/N/],
    ["1.5/3", /is not I\/N/],
  ])("refuses %s", (text, cause) => {
    try {
      expect.unreachable(JSON.stringify(parseShard(text)));
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      expect([error.message, ...error.hints].join(" ")).toMatch(cause);
    }
  });

  it("refuses a study that stops on what all its trials show", () => {
    expect(() => requireShardable(fakeJob({}, { precision: "2%" }).study)).toThrow(/has a precision/);
    expect(() => requireShardable(fakeJob({}, { maxTime: "60s" }).study)).toThrow(/has a time limit/);
  });
});
