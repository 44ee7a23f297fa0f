import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { Probe } from "../probes/probe.js";
import { renderTerminal } from "../report/terminal.js";
import { trialsCsv } from "../results/csv.js";
import { parseHeader } from "../results/format.js";
import { headerOf, trialOf } from "../results/stored-run.fixture.js";
import type { Trial } from "../results/trial.js";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { nextBlock, progressOf } from "../stats/next-block.js";
import { summarize } from "../stats/summarize.js";
import { studyFromFile } from "../study/from-file.js";
import type { StudyOptions } from "../study/from-flags.js";
import { repeatCommand, studyFileText } from "../study/restate.js";
import { baseLayer } from "../toolbox/layer.js";
import { fakeCatalog } from "../trial/plugins.fixture.js";
import { estimate } from "./estimate.js";
import { fakeJob } from "./job.fixture.js";
import { type Job, layersOf } from "./job.js";

const layer = { name: "sniffer", title: "a sniffer", parent: baseLayer, diskBytes: 1 };
const sniffer = {
  name: "sniffer",
  purpose: "capture",
  layer,
  metrics: [{ name: "packetRttMs", title: "packet RTT", unit: "ms", help: "" }],
} as unknown as Probe;
const catalog = fakeCatalog({ probes: [sniffer] });
const jobWith = (options: StudyOptions) => fakeJob({}, { rounds: "3", ...options }, catalog);
const summaryOf = (job: Job, trials: Trial[]) =>
  summarize({ header: headerOf(job.study), trials }, job.plan, job.schema);

/** Each trial takes a second. An extra one is a hundred times slower than the rest. */
function carryOn({ study, plan, schema }: Job, finished: Trial[] = []): Trial[] {
  const trials = [...finished];
  const headline = study.metric[0] as string;
  for (;;) {
    const [next] = nextBlock(study, plan, schema, trials);
    if (next === undefined) return trials;
    const { id, round, purpose, cell } = next;
    const metrics = purpose === "measure" ? { [headline]: 100 } : { [headline]: 1, packetRttMs: 7 };
    trials.push(trialOf(id, { round, purpose, factors: cell.factors, metrics }));
  }
}

describe("a study with extra trials", () => {
  const plain = jobWith({});
  const job = jobWith({ capture: true, profile: true });
  const trials = carryOn(job);

  it("runs the same rounds as without, and then each cell once for each purpose", () => {
    expect(job.study.seed).toBe(plain.study.seed);
    expect(trials.slice(0, 6)).toEqual(carryOn(plain));
    expect(trials.slice(6).map(({ purpose }) => purpose)).toEqual([
      "capture",
      "capture",
      "profile",
      "profile",
    ]);
    expect(new Set(trials.map(({ id }) => id)).size).toBe(10);
    expect(estimate(job).trialCount).toBe(10);
  });

  it("resumes to the same trials from any point, and counts what is left", () => {
    for (let done = 0; done <= 10; done++) {
      expect(progressOf(job.study, job.plan, job.schema, trials.slice(0, done)).pending).toBe(10 - done);
      expect(carryOn(job, trials.slice(0, done))).toEqual(trials);
    }
  });

  it("runs them after the round that --max-time makes the last", () => {
    const rounds = carryOn(jobWith({ capture: true, maxTime: "3s" })).map(({ purpose }) => purpose);
    expect(rounds).toEqual([...Array(4).fill("measure"), "capture", "capture"]);
  });

  it("keeps their figures apart from the measured ones", () => {
    const [summary, without] = [summaryOf(job, trials), summaryOf(plain, carryOn(plain))];
    expect(summary.comparisons).toEqual(without.comparisons);
    expect(summary.cells.map(({ extra, ...measured }) => measured)).toEqual(without.cells);
    expect(summary.cells.map(({ extra }) => extra?.capture?.metrics)).toEqual(
      Array(2).fill({ packetRttMs: 7 }),
    );
  });

  it("passes a gate that its measured rounds pass, while they are still to run", () => {
    const gated = jobWith({ capture: true, failOn: "worse" });
    const summary = summaryOf(gated, carryOn(gated).slice(0, 6));
    expect([summary.trials.pending, summary.gate?.tripped]).toEqual([2, false]);
  });

  it("names a failed one as an extra trial, and keeps it out of the finding", () => {
    const failed = trials.with(6, {
      ...(trials[6] as Trial),
      status: "failed",
      error: "no luck",
      metrics: {},
    });
    const text = renderTerminal(
      { header: headerOf(job.study), trials: failed },
      summaryOf(job, failed),
      job.schema,
    );
    expect(text).toMatch(/1 trial: no luck\n +In: HTTP\/\d \(extra trial to capture\)/);
    expect(text.split("\n\n")[0]).not.toContain("failed");
  });

  it("has the probe's layer and columns, which a study without them lacks", () => {
    const heading = (each: Job) => trialsCsv({ header: headerOf(each.study), trials: [] }, each.schema);
    expect([job, plain].map((each) => layersOf(each).includes(layer))).toEqual([true, false]);
    expect([job, plain].map((each) => heading(each).includes("packetRttMs"))).toEqual([true, false]);
  });
});

describe("the options for extra trials", () => {
  const { study, schema } = jobWith({ profile: true });
  const read = (text: string) => {
    const path = join(scratchFolder(), "study.yaml");
    writeFileSync(path, text);
    return studyFromFile(path, [schema], { options: {}, set: [] });
  };

  it("are kept by the study file, the header and the command to repeat", () => {
    expect(read(studyFileText(study))).toEqual(study);
    expect(parseHeader(JSON.stringify(headerOf(study)), "run.json").study.profile).toBe(true);
    expect(repeatCommand(study, schema)).toMatch(/ --profile$/);
  });

  it("are true or false in a file", () => {
    expect(read(`workload: ${study.workload}\ncapture: false`)).not.toHaveProperty("capture");
    expect(() => read(`workload: ${study.workload}\ncapture: often`)).toThrow(/line 2: "often" is neither/);
  });
});

describe("a study with three extra rounds", () => {
  const job = jobWith({ capture: true, extraRounds: "3" });
  const trials = carryOn(job);

  it("gives each cell three captures, as its estimate said", () => {
    const captures = trials.filter(({ purpose }) => purpose === "capture");
    expect(captures.map(({ round }) => round)).toEqual(
      [1, 2, 3].flatMap((round) => job.plan.cells.map(() => round)),
    );
    expect(estimate(job).trialCount).toBe(trials.length);
  });

  it("restates them", () => {
    expect(repeatCommand(job.study, job.schema)).toContain("--extra-rounds 3");
    const path = join(scratchFolder(), "study.yaml");
    writeFileSync(path, studyFileText(job.study));
    expect(studyFromFile(path, [job.schema], { options: {}, set: [] })).toEqual(job.study);
  });

  it("is refused without extra trials", () => {
    expect(() => jobWith({ extraRounds: "3" })).toThrow("--extra-rounds: the study has no extra trials");
  });
});
