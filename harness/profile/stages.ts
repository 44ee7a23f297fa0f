import { hasSymbol, type Stack } from "./folding.js";
import { type End, STAGE_RULES, STAGES, type Stage } from "./stage-rules.js";

/** With more unattributed than this share, a program's own stages cannot be told. */
const MOST_UNATTRIBUTED = 0.2;
/** These have no part in the kernel to speak of, so nothing is left of them in a stripped program. */
const USER_STAGES: readonly Stage[] = ["crypto", "framing"];

const RULES = STAGE_RULES.map((rule) => ({
  ...rule,
  pattern: new RegExp(`^(${rule.functions.join("|").replaceAll("*", ".*")})$`),
}));

/** `frames` begins with the thread. What no rule covers is "other" if its code has a name. */
export function stageOf(frames: readonly string[], end: End): Stage {
  for (const frame of frames.slice(1).reverse()) {
    const rule = RULES.find(({ pattern, only = end }) => only === end && pattern.test(frame));
    if (rule !== undefined) return rule.stage;
  }
  return hasSymbol(frames.at(-1) ?? "") ? "other" : "unattributed";
}

/** One end's samples. */
export interface Breakdown {
  readonly total: number;
  /** Null for a stage that is hidden in what is unattributed. The rest add up to the total. */
  readonly byStage: Readonly<Record<Stage, number | null>>;
  /** By "library in thread", the largest first. */
  readonly unattributed: readonly (readonly [place: string, samples: number])[];
}

export function breakdownOf(stacks: readonly Stack[], end: End): Breakdown {
  const counts = Object.fromEntries(Object.keys(STAGES).map((stage) => [stage, 0])) as Record<Stage, number>;
  const places = new Map<string, number>();
  let total = 0;
  for (const [frames, samples] of stacks) {
    const stage = stageOf(frames, end);
    counts[stage] += samples;
    total += samples;
    if (stage !== "unattributed") continue;
    const place = `${frames.at(-1)?.slice(1, -1)} in ${frames[0]}`;
    places.set(place, (places.get(place) ?? 0) + samples);
  }
  const byStage: Record<Stage, number | null> = { ...counts };
  for (const stage of counts.unattributed > MOST_UNATTRIBUTED * total ? USER_STAGES : []) {
    // The part of it that is in libraries with symbols would pass for the whole stage.
    byStage.other = (byStage.other ?? 0) + counts[stage];
    byStage[stage] = null;
  }
  return { total, byStage, unattributed: [...places].sort(([, a], [, b]) => b - a) };
}
