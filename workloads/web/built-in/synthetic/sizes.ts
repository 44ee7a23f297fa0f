import type { Kind } from "./plan.js";
import type { Random } from "./random.js";

interface Outline {
  readonly kind: Kind;
  readonly children: readonly unknown[];
}

/** Log-normal weights, which are then scaled to the site's total. Pictures take what text cannot. */
const SIZES: Readonly<Record<Kind, { medianBytes: number; sigma: number; mostBytes: number }>> = {
  document: { medianBytes: 15e3, sigma: 0.7, mostBytes: 60e3 },
  stylesheet: { medianBytes: 6e3, sigma: 1.1, mostBytes: 80e3 },
  script: { medianBytes: 12e3, sigma: 1.3, mostBytes: 400e3 },
  image: { medianBytes: 12e3, sigma: 1.6, mostBytes: Number.POSITIVE_INFINITY },
};

/** Room on the wire for what an object must say, before any filler. */
export function leastBytes({ kind, children }: Outline): number {
  return (kind === "document" ? 700 : 250) + 30 * children.length + 40 * Math.min(children.length, 10);
}

/** One for each object, adding up to exactly the total. At least one object must be an image. */
export function drawSizes(objects: readonly Outline[], totalBytes: number, random: Random): number[] {
  const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
  const drawn = objects.map((object) => {
    const { medianBytes, sigma, mostBytes } = SIZES[object.kind];
    return { least: leastBytes(object), weight: medianBytes * Math.exp(sigma * random.normal()), mostBytes };
  });
  const scaled = (scale: number): number[] =>
    drawn.map(({ least, weight, mostBytes }) => least + Math.floor(Math.min(weight * scale, mostBytes)));

  let scale = 0;
  for (let step = 2 ** 20; step > 2 ** -20; step /= 2) {
    if (sum(scaled(scale + step)) <= totalBytes) scale += step;
  }
  const sizes = scaled(scale);
  const leftBytes = totalBytes - sum(sizes);
  const firstImage = objects.findIndex(({ kind }) => kind === "image");
  return sizes.map((bytes, index) => (index === firstImage ? bytes + leftBytes : bytes));
}
