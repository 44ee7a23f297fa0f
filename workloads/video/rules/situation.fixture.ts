import { onTestFinished } from "vitest";
import { spawnLocal } from "../../../harness/process.js";
import { LIMITS } from "./limits.js";
import { commandFor, startOwnRule } from "./own-rule.js";
import type { Situation } from "./situation.js";

export const LADDER = [20, 40, 80, 120, 160, 200];

/** With a past chunk at `rung` for each of `throughputs`. */
export function situation({
  bufferS = 10,
  throughputs = [] as number[],
  rung = 0,
  ladder = LADDER,
  params = {},
} = {}): Situation {
  const all = {
    reservoirS: 5,
    cushionS: 10,
    historyChunks: 5,
    bufferTargetS: 30,
    chunkS: 2,
    chunksLeft: 50,
    ...params,
  };
  const sizes = ladder.map((mbps) => (mbps * 1e6 * all.chunkS) / 8);
  const history = throughputs.map((throughputMbps) => ({
    rung,
    bytes: sizes[rung],
    durationS: all.chunkS,
    downloadMs: (sizes[rung] * 8) / throughputMbps / 1000,
    throughputMbps,
  }));
  return { bufferS, history, ladder, nextSizes: sizes, params: all };
}

/** The rule at `path`, running until the test ends. */
export async function runningRule(path: string, limits = {}) {
  const started = spawnLocal(commandFor(path, "mine"));
  onTestFinished(() => started[Symbol.asyncDispose]());
  return { started, choose: await startOwnRule("mine", started, path, { ...LIMITS, ...limits }) };
}
