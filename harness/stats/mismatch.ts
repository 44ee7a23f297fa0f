import type { Metric } from "../study/metric.js";
import type { MemberSamples } from "./pooled.js";
import type { Mismatch } from "./summary.js";

const TOLERANCE = 0.01;
const MOST_NAMED = 5;

/** Pairs whose trials did different work, as figures and as a sentence. */
export interface UnlikePairs {
  readonly mismatch: Mismatch;
  readonly warning: string;
}

/** A share of the larger value, since the other may be zero. */
function apart(baseline: number, candidate: number): number {
  if (baseline === candidate) return 0;
  return Math.abs(candidate - baseline) / Math.max(Math.abs(baseline), Math.abs(candidate));
}

/** With a `unit`, the warning names members and not rounds. Members may share a name. */
export function unlikePairs(
  metric: Metric,
  members: readonly MemberSamples[],
  unit: string | undefined,
): UnlikePairs | undefined {
  const all = members.flatMap(({ name, baseline, candidate }) =>
    baseline.values.map((value, index) => ({
      place: unit === undefined ? String(baseline.rounds[index]) : name,
      share: apart(value, candidate.values[index] as number),
    })),
  );
  const unlike = all.filter(({ share }) => share > TOLERANCE).sort((a, b) => b.share - a.share);
  const [worst] = unlike;
  if (worst === undefined) return undefined;

  const largest = new Map<string, number>();
  for (const { place, share } of unlike) if (!largest.has(place)) largest.set(place, share);
  const named = [...largest]
    .slice(0, MOST_NAMED)
    .map(([place, share]) => `${place} by ${(100 * share).toFixed(1)}%`);
  const rest = largest.size > MOST_NAMED ? ` and ${largest.size - MOST_NAMED} more` : "";
  const noun = `${unit ?? "round"}${largest.size === 1 ? "" : "s"}`;
  return {
    mismatch: { metric: metric.name, pairs: unlike.length, largest: worst.share },
    warning:
      `In ${unlike.length} of ${all.length} pairs the sides differ in ${metric.name} (${noun} ${named.join(", ")}${rest}), ` +
      "so they did not do the same work. Compare those trials' raw evidence.",
  };
}
