import { join } from "node:path";
import { expect } from "vitest";
import { allProcesses } from "../bench/process-tree.js";
import { duringTransfer, newFolder, quicgap, start, trialsIn, until } from "./quicgap.fixture.js";

export const named = (name) => (tree) => tree.find((process) => process.name === name);
export const titled = (text) => (tree) => tree.findLast(({ command }) => command.includes(text));

/** Four trials of about a second. It is caught in the second one's transfer. */
export async function caughtMidway({ client = "curl", dir = join(newFolder(), "run"), begin = start } = {}) {
  const run = begin(`download --size 2MB --link 16mbit --rounds 2 --client ${client} --out`, dir);
  await until(() => trialsIn(dir).length === 1);
  return { run, dir, tree: await duringTransfer(run) };
}

export async function expectNothingLeft(tree) {
  const survivors = () =>
    allProcesses().filter(({ pid, name }) => tree.some((was) => was.pid === pid && was.name === name));
  await expect.poll(survivors, { timeout: 10_000 }).toEqual([]);
}

/** `errors` has an entry for each trial, which is null where it has to succeed. */
export async function expectOnlyFailures({ run, dir, tree }, errors) {
  expect((await run.done).status).toBe(1);
  await expectNothingLeft(tree);
  const trials = trialsIn(dir);
  expect(trials.map(({ status, error }) => [status, error])).toEqual(
    errors.map((error) => [error ? "failed" : "ok", error]),
  );
  await quicgap("resume", dir);
  expect(trialsIn(dir)).toEqual(trials);
}
