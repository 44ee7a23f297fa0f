import type { Levels } from "../../../harness/study/factor.js";
import { megabitsPerSecond } from "../../../harness/trial/reading.js";
import { bufferFactor, secondsOf } from "../factors.js";
import type { Question, Request } from "../player/log.js";
import { type Presentation, type Rung, videoRungs } from "../presentation.js";
import { ruleConstants } from "./factors.js";
import type { Choose, PastChunk } from "./situation.js";

/** The player's idea of where a chunk starts may be off by rounding. */
const SLACK_S = 0.05;

/** Answers the player's questions with a rule, and holds the player to the answers. */
export class Adviser {
  /** How long each decision took, by where its chunk starts. */
  readonly decisions: [startS: number, ms: number][] = [];
  private readonly history: PastChunk[] = [];
  private readonly chosen: { readonly startS: number; readonly rungId: string }[] = [];

  constructor(
    private readonly choose: Choose,
    private readonly presentation: Presentation,
    private readonly settings: Levels,
  ) {}

  /** Undefined where the video has no further chunk. */
  async answer({ startS, bufferS, rungIds, requests }: Question): Promise<string | undefined> {
    const rungs = videoRungs(this.presentation, rungIds);
    this.learn(requests, rungs);
    const chunks = rungs[0]?.chunks ?? [];
    const index = chunks.findIndex((chunk) => chunk.startS + chunk.durationS > startS + SLACK_S);
    const next = chunks[index];
    if (next === undefined) return undefined;
    const askedMs = performance.now();
    const rung = await this.choose({
      bufferS,
      history: this.history,
      ladder: rungs.map(({ bitrateBps }) => bitrateBps / 1e6),
      nextSizes: rungs.map((each) => each.chunks[index]?.bytes ?? 0),
      params: {
        ...ruleConstants(this.settings),
        bufferTargetS: secondsOf(this.settings, bufferFactor),
        chunkS: next.durationS,
        chunksLeft: chunks.length - index,
      },
    });
    this.decisions.push([next.startS, performance.now() - askedMs]);
    const rungId = rungs[rung]?.id ?? "";
    this.chosen.push({ startS: next.startS, rungId });
    return rungId;
  }

  /** Throws if dash.js asked for a video chunk at a rung that the rule did not pick for it. */
  verify(requests: readonly Request[]): void {
    for (const { chunk } of requests) {
      if (chunk?.track !== "video") continue;
      const isChosen = this.chosen.some(
        ({ startS, rungId }) => rungId === chunk.rungId && Math.abs(startS - chunk.startS) < SLACK_S,
      );
      if (!isChosen)
        throw new Error(
          `dash.js took the chunk at ${chunk.startS} s from a rung that the rule had not picked`,
        );
    }
  }

  /** A chunk's time runs from its first request, so that a connection that broke looks as slow as one that hung. */
  private learn(requests: readonly Request[], rungs: readonly Rung[]): void {
    for (const { chunk, response } of requests) {
      if (chunk === undefined || response === undefined) continue;
      const firstMs = requests.find((each) => each.chunk?.startS === chunk.startS)?.requestMs ?? 0;
      const downloadMs = response.lastByteMs - firstMs;
      this.history.push({
        rung: rungs.findIndex(({ id }) => id === chunk.rungId),
        bytes: response.bodyBytes,
        durationS: chunk.durationS,
        downloadMs,
        throughputMbps: megabitsPerSecond(response.bodyBytes, downloadMs),
      });
    }
  }
}
