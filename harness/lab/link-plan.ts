import { type Levels, optionalSettingOf } from "../study/factor.js";
import { durationS } from "../traces/describe.js";
import { traceOffsetFactor } from "./impairments.js";
import { type Link, linkOf } from "./link.js";
import { offsetOutsideOutages, type Stretch, seedOf, stretchesFrom } from "./schedule.js";

/** A link as one trial meets it. */
export interface LinkPlan {
  readonly link: Link;
  /** For loss, jitter and reordering. */
  readonly seed: number;
  /** Where in its trace it starts. */
  readonly offsetMs?: number;
  readonly stretches: readonly Stretch[];
}

/** It follows from the link, the seed and the round alone, so that the two sides of a pair share it. */
export function planLink(settings: Levels, studySeed: number, round: number): LinkPlan {
  const link = linkOf(settings);
  const seed = seedOf(studySeed, round, "impairments");
  const { trace } = link;
  if (trace === undefined) return { link, seed, stretches: stretchesFrom(link, 0) };
  const draw = seedOf(studySeed, round, "offset", link.label) / 2 ** 48;
  const askedMs = optionalSettingOf(settings, traceOffsetFactor) ?? offsetOutsideOutages(trace, draw);
  const offsetMs = askedMs % (durationS(trace) * 1000);
  return { link, seed, offsetMs, stretches: stretchesFrom(link, offsetMs) };
}
