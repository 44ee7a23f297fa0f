import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { thrownBy } from "../results/stored-run.fixture.js";
import { fakeJob } from "../run/job.fixture.js";
import { runDifferences } from "../stats/run-differences.js";
import { summarize } from "../stats/summarize.js";
import { planStudy } from "../study/planning.js";
import { mergeRuns, requireMergeable } from "./merge.js";
import { executed, shardsOf } from "./shards.fixture.js";

const job = fakeJob({ link: "1gbit,2gbit,3gbit" }, { rounds: "4", failOn: "better" });
const [first, second, third] = shardsOf(job, 3);
const [a, b, c] = [executed(first, "a"), executed(second, "b"), executed(third, "c")];

const summaryOf = (run, plan = job.plan) => summarize(run, plan, job.schema);
const cut = (source, length) => ({ ...source, trials: source.trials.slice(0, length) });
const withHeader = (source, changes) => ({ ...source, header: { ...source.header, ...changes } });

describe("a merge", () => {
  it("has every trial once, and judges the gate that no shard does", () => {
    expect(summaryOf(a)).toMatchObject({ trials: { ok: 8, pending: 0 } });
    expect(summaryOf(a).gate).toBeUndefined();
    expect(summaryOf(mergeRuns([a, b, c], job))).toMatchObject({
      trials: { ok: 24, failed: 0, pending: 0 },
      gate: { tripped: false },
      notes: [],
    });
  });

  it("is the same in any order, with a shard twice, and with an earlier merge among its shards", () => {
    const earlier = { ...mergeRuns([cut(a, 3), b], job), dir: "m", name: "m" };
    const { header, trials } = mergeRuns([a, b, c], job);
    for (const sources of [
      [c, a, b],
      [a, a, b, c, c],
      [earlier, c, a],
    ]) {
      requireMergeable(sources);
      expect(mergeRuns(sources, job)).toMatchObject({ header, trials, repeatedCount: 0 });
    }
  });

  it("makes no pair of two executions, whichever trials each of them has", () => {
    const again = executed(first, "a", { day: 2, speed: 7 });
    fc.assert(
      fc.property(fc.subarray(a.trials), fc.subarray(again.trials), (one, other) => {
        const merged = mergeRuns(
          [
            { ...a, trials: one },
            { ...again, trials: other },
          ],
          job,
        );
        expect(new Set(merged.trials.map(({ id }) => id)).size).toBe(merged.trials.length);
        expect(merged.trials.length + merged.repeatedCount).toBe(one.length + other.length);
        for (const { n, ratio } of summaryOf(merged).comparisons) if (n > 0) expect(ratio).toBeCloseTo(0.5);
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  it("takes the earlier of two executions, even where that one failed", () => {
    const failed = { ...a, trials: a.trials.map((trial) => ({ ...trial, status: "failed" })) };
    const { trials } = mergeRuns([executed(first, "a", { day: 2 }), failed], job);
    expect(trials).toEqual(failed.trials);
  });

  it("names a missing shard and one that was cut off, and trips the gate", () => {
    const { notes, gate, trials } = summaryOf(mergeRuns([a, cut(c, 3)], job));
    expect(notes).toContain("Shard 2 of 3 is missing.");
    expect(notes).toContain("Cut off before the end: shard 3 of 3 lacks 5 of its 8 trials.");
    expect(trials.pending).toBe(13);
    expect(gate.tripped).toBe(true);
  });
});

describe("machines that differ", () => {
  const fast = executed(second, "b", {
    speed: 3,
    cpu: "Fast CPU",
    fidelity: "reduced",
    fidelityNotes: ["No root."],
  });
  const merged = mergeRuns([a, fast, c], job);

  it("are each kept, and named in the notes and in a comparison of runs", () => {
    expect(merged.header.machines.map(({ environment }) => environment.cpu)).toEqual([
      "Synthetic CPU",
      "Fast CPU",
      "Synthetic CPU",
    ]);
    expect(merged.header.environment).toMatchObject({ fidelity: "reduced", fidelityNotes: ["No root."] });
    expect(summaryOf(merged).notes.join(" ")).toMatch(
      /differ in CPU, fidelity.*Not every cell ran equally often/,
    );
    expect(runDifferences(a.header, merged.header)).toContainEqual({
      what: "CPU",
      baseline: "Synthetic CPU",
      candidate: "Fast CPU and Synthetic CPU",
    });
  });

  it("make no pair when the run is paired by another factor", () => {
    const { comparisons, notes } = summaryOf(
      merged,
      planStudy({ ...job.study, compare: "link" }, job.schema),
    );
    expect(comparisons).toHaveLength(4);
    for (const comparison of comparisons)
      expect(comparison).toMatchObject({ n: 3, ratio: expect.closeTo(1) });
    expect(notes).toContain("The comparisons leave out 4 pairs whose two trials ran on different machines.");
  });

  it("make neither a pair nor a block of a shard that moved between two trials", () => {
    const square = shardsOf(fakeJob({ link: "1gbit,2gbit" }, { rounds: "4" }), 1)[0];
    const [before, after] = [executed(square, "a"), executed(square, "b", { speed: 3 })];
    const moved = { ...before, trials: [...before.trials.slice(0, 1), ...after.trials.slice(1)] };
    const { comparisons, factorial } = summarize(moved, square.plan, square.schema);
    expect(comparisons.map(({ n }) => n).sort()).toEqual([3, 4]);
    expect(factorial[0].n).toBe(3);
  });
});

describe("a merge is refused", () => {
  const trace = (sha256) => ({ traces: [{ link: "walk.csv", sha256 }] });
  const input = (sha256) => ({ inputs: [{ factor: "site", path: "inputs/0123456789ab/page.har", sha256 }] });
  const other = (factors, options) =>
    executed(shardsOf(fakeJob(factors, { failOn: "better", ...options }), 3)[1], "b");

  it.each([
    [a, other({ link: "1gbit,2gbit,3gbit" }, { rounds: "5" }), "rounds: 4 in a, 5 in b"],
    [a, other({ link: "1gbit" }, { rounds: "4" }), "link: 1gbit,2gbit,3gbit in a, 1gbit in b"],
    [
      withHeader(a, trace("11")),
      withHeader(b, trace("22")),
      "the trace walk.csv: SHA-256 11 in a, SHA-256 22 in b",
    ],
    [
      withHeader(a, input("11")),
      withHeader(b, input("22")),
      "the file page.har: SHA-256 11 in a, SHA-256 22 in b",
    ],
    [a, executed(second, "b", { versions: { fetcher: "1.1" } }), "fetcher: 1.0 in a, 1.1 in b"],
    [a, executed(shardsOf(job, 2)[1], "b"), "shards: 3 in a, 2 in b"],
    [a, withHeader(b, { ends: { sender: "vm" } }), "--sender: none in a, vm in b"],
    [
      withHeader(a, { ends: { sender: "vm", "vm-args": "cc=bbr" } }),
      withHeader(b, { ends: { sender: "vm", "vm-args": "cc=cubic" } }),
      "--vm-args: cc=bbr in a, cc=cubic in b",
    ],
    [a, withHeader(b, { share: undefined }), "b is a whole run"],
  ])("case %#, naming the difference", (one, another, difference) => {
    const { message, hints, exitStatus } = thrownBy(() => requireMergeable([one, another]));
    expect([message, ...hints].join("\n")).toContain(difference);
    expect(exitStatus).toBe(2);
  });

  it("but not for hosts of each shard's own, which it keeps apart", () => {
    const one = withHeader(a, { ends: { sender: "ssh://one", shape: "eth0" } });
    const two = withHeader(b, { ends: { sender: "ssh://two", shape: "eth1", "sender-address": "10.0.0.2" } });
    expect(() => requireMergeable([one, two])).not.toThrow();
  });
});
