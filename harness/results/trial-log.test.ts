import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { MachineError } from "../errors.js";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { writeAtomically } from "./atomic-write.js";
import { createRun, openTrialLog, readRun } from "./folder.js";
import { headerOf, thrownBy, tinyDisk, trialOf } from "./stored-run.fixture.js";
import type { Trial } from "./trial.js";

const linesOf = (trials: Trial[]): string => trials.map((trial) => `${JSON.stringify(trial)}\n`).join("");
const logIn = (dir: string): string => readFileSync(join(dir, "trials.jsonl"), "utf8");

it("appends one line per trial, readable before the log is closed", () => {
  const dir = scratchFolder();
  createRun(dir, headerOf());
  const trials = [trialOf("a"), trialOf("b", { status: "failed", error: "two\nlines", metrics: {} })];
  const log = openTrialLog(dir);
  for (const trial of trials) log.append(trial);
  expect(readRun(dir).trials).toEqual(trials);
  log.close();
  log.close();
  expect(() => log.append(trialOf("c"))).toThrow(/closed/);
});

it("keeps every whole trial and no part of one, at whichever byte the log was cut", () => {
  const dir = scratchFolder();
  const trials = [trialOf("a"), trialOf("b", { factors: { site: "größe 速い" } })];
  const bytes = Buffer.from(linesOf(trials));
  const ends = [bytes.indexOf("\n"), bytes.length - 1];
  for (let cut = 0; cut <= bytes.length; cut++) {
    writeFileSync(join(dir, "trials.jsonl"), bytes.subarray(0, cut));
    const log = openTrialLog(dir);
    log.append(trialOf("c"));
    log.close();
    const whole = trials.slice(0, ends.filter((end) => end <= cut).length);
    expect(logIn(dir)).toBe(linesOf([...whole, trialOf("c")]));
  }
});

it("loses nothing to a full disk, says so, and carries on once there is room", ({ skip }) => {
  const dir = tinyDisk(skip);
  createRun(dir, headerOf());
  writeAtomically(join(dir, "summary.json"), "old");
  writeFileSync(join(dir, "ballast"), Buffer.alloc(32 * 1024));
  const log = openTrialLog(dir);
  const kept: Trial[] = [];
  const fill = (): void => {
    for (let index = 0; index < 1000; index++) {
      log.append(trialOf(`t${index}`));
      kept.push(trialOf(`t${index}`));
    }
  };
  const rewrite = (): void => writeAtomically(join(dir, "summary.json"), "new");
  const create = (): void => createRun(join(dir, "next"), headerOf());

  for (const error of [fill, rewrite, create].map(thrownBy)) {
    expect(error).toBeInstanceOf(MachineError);
    expect((error as Error).message).toMatch(/the disk is full/);
  }
  expect(kept.length).toBeGreaterThan(0);
  expect(logIn(dir)).toBe(linesOf(kept));
  expect(readFileSync(join(dir, "summary.json"), "utf8")).toBe("old");
  expect(readdirSync(dir).sort()).toEqual(["ballast", "next", "run.json", "summary.json", "trials.jsonl"]);

  rmSync(join(dir, "ballast"));
  log.append(trialOf("last"));
  log.close();
  create();
  expect(logIn(dir)).toBe(linesOf([...kept, trialOf("last")]));
});
