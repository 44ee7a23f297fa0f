import { terminalProgress } from "../cli/terminal-progress.js";
import type { Calibrating } from "../harness/calibrate/calibrate.js";
import { linkSchema } from "../harness/calibrate/schema.js";
import { planLink } from "../harness/lab/link-plan.js";
import { openLocalLab } from "../harness/lab/local/local-lab.js";
import { claimMachine, prepareMachine } from "../harness/machine/prepare.js";
import { studyFromFlags } from "../harness/study/from-flags.js";
import { planStudy } from "../harness/study/planning.js";
import type { Layer } from "../harness/toolbox/layer.js";

/** From a link's flags and the seconds to measure it for. */
export type LinkFor = (flags: Record<string, string>, durationS: number) => Calibrating;

/** Does what `quicgap calibrate` does before it measures. */
export async function inLab<T>(
  work: (linkFor: LinkFor) => Promise<T>,
  layers: readonly Layer[] = [],
): Promise<T> {
  const { signal: stop } = new AbortController();
  using _machine = await claimMachine(terminalProgress, stop);
  await prepareMachine(layers, terminalProgress, stop);
  await using lab = await openLocalLab();
  return await work((factors, durationS) => {
    const study = studyFromFlags(linkSchema, { factors, set: [], options: {}, folder: process.cwd() });
    const settings = planStudy(study, linkSchema).cells[0]?.settings ?? {};
    return { lab, settings, plan: planLink(settings, study.seed, 1), durationS, stop };
  });
}
