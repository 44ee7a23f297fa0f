/** Files by their paths, to be taken all together or not at all. */
export type Lot = readonly string[];

export interface Source {
  /** Undefined where there is no such file. */
  sizeOf(path: string): number | undefined;
  /** As it would go in. Undefined where it may not. */
  contentOf(path: string): Buffer | undefined;
}

/**
 * Takes lots while they fit, stage by stage. Within a stage each owner has a queue, and the one that has been given
 * the fewest bytes goes next, so that large files of one run do not crowd out another's.
 */
export function fillBudget(
  stages: readonly (readonly (readonly Lot[])[])[],
  budgetBytes: number,
  source: Source,
): Map<string, Buffer> {
  const taken = new Map<string, Buffer>();
  let roomBytes = budgetBytes;
  const take = (lot: Lot): number => {
    const paths = [...new Set(lot)].filter((path) => !taken.has(path));
    // Asked first, so that what cannot fit is never read.
    if (paths.reduce((sum, path) => sum + (source.sizeOf(path) ?? 0), 0) > roomBytes) return 0;
    const files = paths.flatMap((path) => {
      const content = source.contentOf(path);
      return content ? [[path, content] as const] : [];
    });
    const bytes = files.reduce((sum, [, content]) => sum + content.length, 0);
    if (bytes > roomBytes) return 0;
    for (const [path, content] of files) taken.set(path, content);
    roomBytes -= bytes;
    return bytes;
  };
  for (const stage of stages) {
    const queues = stage.map((lots) => ({ lots: lots.toReversed(), bytes: 0 }));
    while (roomBytes > 0) {
      const [next] = queues.filter(({ lots }) => lots.length > 0).sort((a, b) => a.bytes - b.bytes);
      if (next === undefined) break;
      next.bytes += take(next.lots.pop() ?? []);
    }
  }
  return taken;
}
