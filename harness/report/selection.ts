/** At most `limit` items at even steps, with the first and the last among them. */
export function evenlySpaced<T>(items: readonly T[], limit: number): readonly T[] {
  if (items.length <= limit) return items;
  const step = (items.length - 1) / Math.max(1, limit - 1);
  const kept = new Set(Array.from({ length: limit }, (_, index) => Math.round(index * step)));
  return items.filter((_, index) => kept.has(index));
}

/** The `limit` items that `order` puts first, in the order in which they came. */
export function foremost<T>(items: readonly T[], limit: number, order: (a: T, b: T) => number): readonly T[] {
  if (items.length <= limit) return items;
  const kept = new Set(items.toSorted(order).slice(0, limit));
  return items.filter((item) => kept.has(item));
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [item]);
    else group.push(item);
  }
  return groups;
}
