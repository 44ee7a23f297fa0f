import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { InputError } from "../errors.js";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { createRun, readRun, requireFreshFolder } from "./folder.js";
import * as freshFolder from "./fresh-folder.js";
import { headerOf, thrownBy, trialOf } from "./stored-run.fixture.js";

const line = (id: string, fields: object = {}): string => JSON.stringify({ ...trialOf(id), ...fields });
const idsIn = (dir: string): string[] => readRun(dir).trials.map((trial) => trial.id);

function stored(log: string, header: string = JSON.stringify(headerOf())): string {
  const dir = scratchFolder();
  writeFileSync(join(dir, "run.json"), header);
  writeFileSync(join(dir, "trials.jsonl"), log);
  return dir;
}

function expectRefusal(call: () => unknown, message: RegExp): void {
  const error = thrownBy(call);
  expect(error).toBeInstanceOf(InputError);
  expect((error as Error).message).toMatch(message);
}

describe("a fresh folder", () => {
  it("may be missing, empty or hold other files, and checking creates nothing", () => {
    const dir = scratchFolder();
    requireFreshFolder(dir);
    writeFileSync(join(dir, "notes.txt"), "");
    requireFreshFolder(dir);
    requireFreshFolder(join(dir, "a", "b"));
    expect(readdirSync(dir)).toEqual(["notes.txt"]);
  });

  it("holds no run", () => expectRefusal(() => requireFreshFolder(stored("")), /already holds a run/));

  it.each(["trials.jsonl", "study.yaml", "summary.json", "trials.csv", "report.html", "raw"])(
    "holds no %s",
    (name) => {
      const dir = scratchFolder();
      writeFileSync(join(dir, name), "mine");
      expectRefusal(() => requireFreshFolder(dir), new RegExp(`${name}, which a run would overwrite`));
    },
  );

  it("is no file, and lies under none", () => {
    const file = join(scratchFolder(), "file");
    writeFileSync(file, "");
    expectRefusal(() => requireFreshFolder(file), /is a file, not a folder/);
    expectRefusal(() => requireFreshFolder(join(file, "run")), /file" is a file/);
  });

  it("has a path that can be created", () => {
    const dir = scratchFolder();
    symlinkSync(join(dir, "gone"), join(dir, "link"));
    expectRefusal(() => requireFreshFolder(join(dir, "link", "run")), /leads nowhere/);
    expectRefusal(() => requireFreshFolder(join(dir, "new", "x".repeat(300))), /too long/);
    expectRefusal(() => requireFreshFolder(""), /not the name of a folder/);
  });
});

describe("creating a run", () => {
  it("makes the folder, with a run that reads back", () => {
    const dir = join(scratchFolder(), "a", "b");
    createRun(dir, headerOf());
    expect(readRun(dir)).toEqual({ header: headerOf(), trials: [] });
    expect(readdirSync(dir).sort()).toEqual(["run.json", "trials.jsonl"]);
  });

  it("loses to a run that appears between the check and the write", () => {
    const dir = scratchFolder();
    const rival = vi.spyOn(freshFolder, "requireFreshFolder");
    rival.mockImplementationOnce(() => createRun(dir, { ...headerOf(), seed: 7 }));
    expectRefusal(() => createRun(dir, headerOf()), /already holds a run/);
    rival.mockRestore();
    expect(readRun(dir).header.seed).toBe(7);
  });
});

describe("reading a run", () => {
  it("says why something is not a run", () => {
    const dir = scratchFolder();
    expectRefusal(() => readRun(dir), /is not a run: it has no run.json/);
    expectRefusal(() => readRun(join(dir, "gone")), /no such folder/);
    expectRefusal(() => readRun(join(stored(""), "run.json")), /it is a file/);
    mkdirSync(join(dir, "run.json"));
    expectRefusal(() => readRun(dir), /cannot read .*run.json/);
  });

  it("names what is damaged in run.json", () => {
    expectRefusal(() => readRun(stored("", '{\n"a": 1\n"b": 2}')), /run.json line 3 is damaged/);
    const header = JSON.stringify({ ...headerOf(), seed: "one" });
    expectRefusal(() => readRun(stored("", header)), /run.json is damaged: seed/);
  });

  it("refuses a newer format by its version, whatever else it holds", () => {
    expectRefusal(() => readRun(stored("", '{"formatVersion": 99}')), /format version 99/);
  });

  it("names the line of a damaged trial", () => {
    expectRefusal(() => readRun(stored(`${line("a")}\n\n{"id\n${line("b")}\n`)), /trials.jsonl line 3/);
    expectRefusal(() => readRun(stored(`${line("a", { status: "fine" })}\n`)), /line 1 is damaged: status/);
  });

  it.each(["..", "../x", "a/b", ""])("refuses the id %j, which names no folder under raw", (id) => {
    expectRefusal(() => readRun(stored(`${line(id)}\n`)), /line 1 is damaged: id/);
  });

  it.each(['{"id":"b","rou', '\0\0\0"}\n'])("ignores the torn last line %j and leaves it there", (torn) => {
    const dir = stored(`${line("a")}\n${torn}`);
    expect(idsIn(dir)).toEqual(["a"]);
    expect(readFileSync(join(dir, "trials.jsonl"), "utf8")).toBe(`${line("a")}\n${torn}`);
  });

  it("keeps fields that it does not know", () => {
    const header = JSON.stringify({ ...headerOf(), shard: "1/2" });
    const run = readRun(stored(line("a", { note: [1], bottleneck: { cause: "link" } }), header));
    expect(run).toMatchObject({
      header: { shard: "1/2" },
      trials: [{ note: [1], bottleneck: { cause: "link" } }],
    });
  });

  it("counts the first of two lines with one id", () => {
    const { trials } = readRun(stored(`${line("a")}\n${line("a", { round: 2 })}\n`));
    expect(trials).toEqual([trialOf("a")]);
  });

  it("takes a metric that was stored as null for absent", () => {
    expect(readRun(stored(line("a", { metrics: { x: Number.NaN, y: 1 } }))).trials[0]?.metrics).toEqual({
      y: 1,
    });
  });

  it("reads files that a Windows editor saved", () => {
    const header = `\uFEFF${JSON.stringify(headerOf(), null, 2).replaceAll("\n", "\r\n")}`;
    expect(idsIn(stored(`\uFEFF${line("a")}\r\n${line("b")}\r\n`, header))).toEqual(["a", "b"]);
    expect(idsIn(stored(`\uFEFF${line("a")}`))).toEqual(["a"]);
  });

  it("reads 10,000 trials of 30 metrics within two seconds of CPU time", () => {
    const metrics = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`metric${i}Ms`, Math.PI * i]));
    const dir = stored(Array.from({ length: 10_000 }, (_, i) => line(`t${i}`, { metrics })).join("\n"));
    const start = process.cpuUsage();
    expect(readRun(dir).trials).toHaveLength(10_000);
    expect(process.cpuUsage(start).user).toBeLessThan(2e6);
  });
});
