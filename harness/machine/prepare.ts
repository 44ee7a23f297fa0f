import { MachineError } from "../errors.js";
import { lockMachine } from "../lab/lock.js";
import type { Progress } from "../progress.js";
import { buildLayers } from "../toolbox/build.js";
import { adoptImageLayers } from "../toolbox/image-layers.js";
import { baseLayer, type Layer, nativeLayer } from "../toolbox/layer.js";
import { type Finding, prerequisiteFindings, systemFinding } from "./findings.js";
import { installMissingPackages } from "./host-packages.js";

/** What the lab itself runs on. */
export const LAB_LAYERS: readonly Layer[] = [baseLayer, nativeLayer];

function refuseProblems(findings: readonly Finding[]): void {
  for (const finding of findings) {
    if (finding.level === "problem") throw new MachineError(finding.text, finding.cure);
  }
}

/** Waits until no other quicgap measures or builds on this machine, and keeps the others waiting. */
export function claimMachine(progress: Progress, signal: AbortSignal): Promise<Disposable> {
  refuseProblems([systemFinding()]);
  return lockMachine(
    () => progress.say("another quicgap is using this machine; waiting for it to finish"),
    signal,
  );
}

/** Installs and builds whatever is missing. The caller has claimed the machine. */
export async function prepareMachine(
  layers: readonly Layer[],
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  installMissingPackages(progress);
  refuseProblems(prerequisiteFindings());
  const all = [...LAB_LAYERS, ...layers];
  await adoptImageLayers(all, progress, signal);
  await buildLayers(all, progress, signal);
}
