import { criticalT, meanOf } from "./student.js";

/** How often normal noise is flagged at each step. */
const ALPHA = 0.01;
const MOST_OUTLIERS = 10;
/** Fewer values than this agree closely by chance too often to expose a second outlier. */
const FEWEST_LEFT_FOR_SEVERAL = 5;

/**
 * The indices of values that lie far from the rest: Grubbs's test, repeated after setting the farthest aside
 * (Rosner), so that two outliers do not hide each other. Distances up to `trivial` are never flagged.
 */
export function findOutliers(values: readonly number[], trivial: number): number[] {
  if (values.length < 3) return [];
  const several = Math.min(MOST_OUTLIERS, values.length / 3, values.length - FEWEST_LEFT_FOR_SEVERAL);
  const most = Math.max(1, Math.floor(several));
  const rest = [...values];
  const indices = values.map((_, index) => index);
  const setAside: number[] = [];
  const whole = meanOf(rest);
  let centre = whole.value;
  let flagged = 0;
  while (setAside.length < most) {
    const count = rest.length;
    const farthest = farthestFrom(centre, rest);
    const [suspect] = rest.splice(farthest, 1) as [number];
    setAside.push(...indices.splice(farthest, 1));
    const others = meanOf(rest);
    centre = others.value;
    const distance = Math.abs(suspect - centre);
    if (distance <= trivial) break;
    // The standard error of one more value about the others' mean is sqrt(count) times that of the mean.
    const limit = criticalT(ALPHA / count, others.degreesOfFreedom) * others.standardError * Math.sqrt(count);
    // Among many rounds an outlier no longer moves the result, and more rounds would cure nothing.
    if (distance > limit && Math.abs(whole.value - centre) > trivial / 10) flagged = setAside.length;
  }
  return setAside.slice(0, flagged).sort((a, b) => a - b);
}

function farthestFrom(centre: number, values: readonly number[]): number {
  let farthest = 0;
  let distance = -1;
  values.forEach((value, index) => {
    if (Math.abs(value - centre) <= distance) return;
    distance = Math.abs(value - centre);
    farthest = index;
  });
  return farthest;
}
