/** Which of the claims survive Holm's step-down procedure, in the order of their p-values as given. */
export function holm(pValues: readonly number[], alpha: number): boolean[] {
  const survives = pValues.map(() => false);
  const ranked = pValues.map((p, index) => ({ p, index })).sort((a, b) => a.p - b.p);
  for (const [rank, { p, index }] of ranked.entries()) {
    if (p > alpha / (ranked.length - rank)) break;
    survives[index] = true;
  }
  return survives;
}
