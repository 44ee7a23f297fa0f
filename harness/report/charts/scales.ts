/** A span beyond which a linear axis would crowd the small values together. */
const WIDE_SPAN = 20;

export interface Extent {
  readonly type: "linear" | "log";
  readonly domain: [low: number, high: number];
}

export function rangeOf(values: readonly number[]): [low: number, high: number] {
  return [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

export function spansWidely(values: readonly number[]): boolean {
  const [low, high] = rangeOf(values);
  return low > 0 && high / low >= WIDE_SPAN;
}

/**
 * An axis that holds every value. It starts at zero, so that a gap looks as large as it is, or is
 * logarithmic where the means span widely.
 */
export function valueExtent(values: readonly number[], means: readonly number[]): Extent {
  const [low, high] = rangeOf(values);
  if (low > 0 && spansWidely(means)) return { type: "log", domain: [low / 1.3, high * 1.3] };
  return { type: "linear", domain: [Math.min(0, low * 1.05), high > 0 ? high * 1.05 : 1] };
}

/** Round values for a logarithmic axis: 1, 2 and 5 times a power of ten, or the powers alone. */
export function logTicks([low, high]: readonly [number, number]): number[] {
  const first = Math.floor(Math.log10(low));
  const decades = Array.from(
    { length: Math.ceil(Math.log10(high)) - first + 1 },
    (_, index) => first + index,
  );
  const multiples = high / low > 300 ? [1] : [1, 2, 5];
  return decades
    .flatMap((decade) => multiples.map((multiple) => Number(`${multiple}e${decade}`)))
    .filter((tick) => tick >= low && tick <= high);
}
