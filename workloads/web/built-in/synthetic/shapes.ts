import { seededRandom } from "./random.js";

export interface Shape {
  readonly name: string;
  readonly objectCount: number;
  readonly wireBytes: number;
}

type Anchor = readonly [rank: number, value: number];

const SITE_COUNT = 100;

// Ranks 10, 50, 90 and 100 are from Figure 10 of Zhang et al., WWW 2024. Rank 1 is our assumption.
const OBJECT_COUNTS: readonly Anchor[] = [
  [1, 6],
  [10, 17],
  [50, 87],
  [90, 296],
  [100, 912],
];
const WIRE_BYTES: readonly Anchor[] = [
  [1, 0.2e6],
  [10, 1.1e6],
  [50, 4.7e6],
  [90, 12.8e6],
  [100, 30e6],
];

/** Between a site's rank by objects and its rank by bytes. The paper gives none. */
const CORRELATION = 0.7;

/** Log-logistic between two anchors, so that the tail thins out and does not fill up to the largest. */
function valueAt(anchors: readonly Anchor[], rank: number): number {
  const logit = (at: number): number => Math.log((at - 0.5) / (SITE_COUNT - at + 0.5));
  const [lowRank, low] = anchors.findLast(([at]) => at <= rank) as Anchor;
  const [highRank, high] = anchors.find(([at]) => at >= rank) as Anchor;
  if (lowRank === highRank) return low;
  const share = (logit(rank) - logit(lowRank)) / (logit(highRank) - logit(lowRank));
  return Math.round(low * Math.exp(share * Math.log(high / low)));
}

function drawShapes(): Shape[] {
  const random = seededRandom("shapes");
  const scores = Array.from({ length: SITE_COUNT }, () => {
    const objects = random.normal();
    return { objects, bytes: CORRELATION * objects + Math.sqrt(1 - CORRELATION ** 2) * random.normal() };
  });
  return scores.map(({ objects, bytes }, index) => ({
    name: `synthetic-site-${String(index + 1).padStart(3, "0")}`,
    objectCount: valueAt(OBJECT_COUNTS, scores.filter((other) => other.objects <= objects).length),
    wireBytes: valueAt(WIRE_BYTES, scores.filter((other) => other.bytes <= bytes).length),
  }));
}

export const SHAPES: readonly Shape[] = drawShapes();
