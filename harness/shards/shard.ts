import { InputError } from "../errors.js";
import type { Trial } from "../results/trial.js";
import { quoted } from "../study/quoted.js";
import type { Study } from "../study/study.js";

/** Slurm's arrays end at 1,000 unless an administrator allows more. */
export const MOST_SHARDS = 1000;

export interface Shard {
  /** Counts from 1. */
  readonly index: number;
  readonly count: number;
}

/** What a shard has of one study. */
export interface Share extends Shard {
  /** Their ids. They are stored, since dealing them again would take the study's traces and files. */
  readonly trials: readonly string[];
}

export function shardName({ index, count }: Shard): string {
  return `shard ${index} of ${count}`;
}

export function parseShardCount(text: string, flag: string): number {
  const count = /^\s*\d+\s*$/.test(text) ? Number(text) : 0;
  if (count < 1 || count > MOST_SHARDS)
    throw new InputError(`${flag}: ${quoted(text)} is no number of shards from 1 to ${MOST_SHARDS}`);
  return count;
}

export function parseShard(text: string): Shard {
  const [, first, second] = /^\s*(\d+)\/(\d+)\s*$/.exec(text) ?? [];
  if (first === undefined || second === undefined)
    throw new InputError(`--shard: ${quoted(text)} is not I/N`, "--shard 2/3 is the second of three.");
  const shard = { index: Number(first), count: parseShardCount(second, "--shard") };
  if (shard.index < 1 || shard.index > shard.count) {
    throw new InputError(
      `--shard: there is no ${shardName(shard)}`,
      `Shards count from 1, so these run from 1/${shard.count} to ${shard.count}/${shard.count}.`,
    );
  }
  return shard;
}

/** A rule that stops on all the trials so far cannot be followed by a shard, which sees only its own. */
export function requireShardable({ precision, maxTimeS }: Study, name = "the study"): void {
  if (precision !== undefined) {
    throw new InputError(
      `${name} has a precision, and cannot be split into shards: no shard sees the intervals that would stop it`,
      "Take the precision out, and give a number of rounds.",
    );
  }
  if (maxTimeS !== undefined) {
    throw new InputError(
      `${name} has a time limit, and cannot be split into shards: each would end after other rounds`,
      "Take --max-time or maxTime out. A shard can be interrupted at any time, and resumed.",
    );
  }
}

/** How many of a share's trials are not among `finished`. */
export function pendingOf(share: Share, finished: readonly Pick<Trial, "id">[]): number {
  const done = new Set(finished.map(({ id }) => id));
  return share.trials.filter((id) => !done.has(id)).length;
}
