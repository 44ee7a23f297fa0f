import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, vi } from "vitest";
import { processTree } from "../bench/process-tree.js";
import { packagePath } from "../harness/package-root.js";

export const QUICGAP = [process.execPath, packagePath("bin", "quicgap.js")];

/** Tests that need root are skipped for other users, but never in CI. */
export const withoutRoot = process.getuid?.() !== 0 && !process.env.CI;

const folders = [];
const children = [];
afterAll(() => {
  for (const child of children) child.kill("SIGKILL");
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export function newFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "quicgap-test-")));
  return folders.at(-1);
}

export function startProgram([program, ...args], options = {}) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  children.push(child);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].on("data", (text) => {
      output[name] += text;
    });
  }
  const done = new Promise((resolve) =>
    child.on("close", (status, signal) => resolve({ status, signal, ...output })),
  );
  return { pid: child.pid, output, done };
}

/** `words` is split at spaces; `more` is passed as it is. */
export function start(words, ...more) {
  return startProgram([...QUICGAP, ...words.split(" "), ...more]);
}

export function quicgap(words, ...more) {
  return start(words, ...more).done;
}

export function readJson(...path) {
  return JSON.parse(readFileSync(join(...path), "utf8"));
}

export function trialsIn(dir) {
  const path = join(dir, "trials.jsonl");
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}

/** Runs a study that has to end with this status. */
export async function study(status, words, ...more) {
  const dir = join(newFolder(), "run");
  const result = await quicgap(words, ...more, "--out", dir);
  if (result.status !== status) throw new Error(`exit ${result.status}\n${result.stderr}`);
  return { ...result, dir, trials: trialsIn(dir) };
}

export function download(words, ...more) {
  return study(0, `download ${words}`, ...more);
}

export function until(condition) {
  return vi.waitUntil(condition, { timeout: 120_000, interval: 25 });
}

/** The run's processes, at a moment when bytes are on their way to the receiver. */
export function duringTransfer(run) {
  return until(() => {
    const tree = processTree(run.pid);
    const sink = tree.find(({ name }) => name === "quicgap-sink");
    // The sink holds each file open from when it appears.
    return sink && existsSync(`/proc/${sink.pid}/fd/4`) && tree;
  });
}
