import { type EvidenceBuffer, evidenceFile } from "../results/evidence.js";
import type { Factor, Levels } from "../study/factor.js";

/** By factor, what showed that its level took effect. */
export const effectsFile = evidenceFile<Readonly<Record<string, string>>>("effects.json");

/** Saves what shows each level's effect. Gives the objection to the first that had none, or null. */
export function checkEffects(
  factors: readonly Factor[],
  settings: Levels,
  evidence: EvidenceBuffer,
): string | null {
  const shown: Record<string, string> = {};
  let objection: string | null = null;
  for (const { name, effect } of factors) {
    const found = settings[name] === undefined ? undefined : effect?.(settings, evidence);
    if (found === undefined) continue;
    if (found.holds) shown[name] = found.seen;
    else objection ??= `${name}=${settings[name]} took no effect: ${found.seen}`;
  }
  if (Object.keys(shown).length > 0) effectsFile.save(evidence, shown);
  return objection;
}
