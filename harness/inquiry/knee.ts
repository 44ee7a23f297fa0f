import { linkOf } from "../lab/link.js";
import type { Levels } from "../study/factor.js";
import { canonicalBytes, canonicalRate, labelRate } from "../study/units.js";
import { type Answer, type Ask, lastOf, protocolSides, twoDigits } from "./inquiry.js";
import { bytesAt } from "./sizes.js";

/** Rates closer than this are not told apart. */
const RESOLUTION = 1.15;
const MOST_RATES = 14;

export type Standing = "level" | "behind" | "undecided";

export interface Point extends Pick<Answer, "folder" | "results"> {
  readonly linkMbps: number;
  readonly size: string;
  /** Whether the whole interval lies on one side of the threshold. */
  readonly standing: Standing;
}

/** `knee.json`. */
export interface Knee {
  readonly factors: Levels;
  /** How far behind counts, as a fraction: 0.05. */
  readonly behind: number;
  /** Where the measured ratios cross that. Null unless both ends of the range are known. */
  readonly kneeMbps: number | null;
  /** The rates at which the candidate was shown to be level, and behind. An end that was not found is null. */
  readonly rangeMbps: readonly [low: number | null, high: number | null];
  /** By rate. */
  readonly points: readonly Point[];
  readonly isOutOfTime: boolean;
  readonly warnings: readonly string[];
}

export interface KneeCase {
  readonly settings: Levels;
  readonly protocols: readonly string[];
  readonly keepsSize: boolean;
  readonly fromMbps: number;
  readonly toMbps: number;
  readonly behind: number;
  readonly rounds: number;
  readonly ask: Ask;
  timeLeftMs(): number;
}

type Placed = Pick<Point, "linkMbps" | "standing">;

/** The lowest rate that is behind with none level above it, and the highest that is level. `points` are by rate. */
export function rangeOf(points: readonly Placed[]): Knee["rangeMbps"] {
  const low = points.findLast(({ standing }) => standing === "level")?.linkMbps ?? null;
  const high = points.find(({ linkMbps, standing }) => standing === "behind" && linkMbps > (low ?? 0));
  return [low, high?.linkMbps ?? null];
}

/** Doubles the rate until the candidate is behind, then closes in on both ends of the range. */
function nextRateMbps(points: readonly Placed[], fromMbps: number, toMbps: number): number | undefined {
  const rates = points.map(({ linkMbps }) => linkMbps);
  const highest = rates.at(-1);
  if (highest === undefined) return fromMbps;
  if (rates.length >= MOST_RATES) return undefined;
  const [low, high] = rangeOf(points);
  if (high === null && highest < toMbps) return Math.min(2 * highest, toMbps);
  const gaps = rates
    .slice(1)
    .map((upper, index) => [rates[index] ?? upper, upper] as const)
    .filter(([lower, upper]) => (lower === low || upper === high) && upper / lower > RESOLUTION)
    .sort((a, b) => b[1] / b[0] - a[1] / a[0]);
  const middles = gaps.map(([lower, upper]) => twoDigits(1e6 * Math.sqrt(lower * upper)) / 1e6);
  return middles.find((mbps) => !rates.includes(mbps));
}

/** Between the last rate whose ratio is above the threshold and the next, on a logarithmic scale. */
function crossingMbps(points: readonly Point[], threshold: number): number | null {
  const [low, high] = rangeOf(points);
  if (low === null || high === null) return null;
  const inRange = points.flatMap((point) => {
    const ratio = lastOf(point).gain?.ratio;
    return ratio && point.linkMbps >= low && point.linkMbps <= high ? [{ mbps: point.linkMbps, ratio }] : [];
  });
  const index = inRange.findLastIndex(({ ratio }) => ratio >= threshold);
  const [above, below] = [inRange[index], inRange[index + 1]];
  if (above === undefined || below === undefined) return null;
  const share = (above.ratio - threshold) / (above.ratio - below.ratio);
  return Math.min(
    high,
    Math.max(low, Number((above.mbps * (below.mbps / above.mbps) ** share).toPrecision(2))),
  );
}

function standingOf(answer: Answer, threshold: number): Standing {
  const [low = 0, high = Infinity] = lastOf(answer).gain?.ci95 ?? [];
  if (answer.results.some(({ errors }) => errors.length > 0)) return "undecided";
  return high < threshold ? "behind" : low >= threshold ? "level" : "undecided";
}

/** Searches for the link rate from which the last protocol falls behind the first. */
export async function findKnee(asked: KneeCase): Promise<Knee> {
  const { settings, keepsSize, behind, rounds } = asked;
  const points: Point[] = [];
  const warnings = new Set<string>();
  let [linkMbps, trialMs] = [nextRateMbps(points, asked.fromMbps, asked.toMbps), 0];
  while (linkMbps !== undefined && (points.length === 0 || 2 * rounds * trialMs <= asked.timeLeftMs())) {
    const link = canonicalRate(Math.round(linkMbps * 1e6));
    const size = keepsSize
      ? (settings.size ?? "")
      : canonicalBytes(bytesAt(linkOf({ ...settings, link }), Infinity));
    const answer = await asked.ask({
      name: link,
      title: `measuring at ${labelRate(linkMbps * 1e6)}`,
      sides: protocolSides(asked.protocols, { link, size }),
      rounds,
    });
    const { folder, results } = answer;
    points.push({ linkMbps, size, standing: standingOf(answer, 1 - behind), folder, results });
    points.sort((a, b) => a.linkMbps - b.linkMbps);
    for (const warning of answer.warnings) warnings.add(warning);
    [linkMbps, trialMs] = [nextRateMbps(points, asked.fromMbps, asked.toMbps), answer.trialMs];
  }
  const { protocol: _, link: __, size, ...factors } = settings;
  return {
    factors: { ...factors, ...(keepsSize && { size }) },
    behind,
    kneeMbps: crossingMbps(points, 1 - behind),
    rangeMbps: rangeOf(points),
    points,
    isOutOfTime: linkMbps !== undefined,
    warnings: [...warnings],
  };
}
