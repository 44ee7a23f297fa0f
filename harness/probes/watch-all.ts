import { messageOf } from "../errors.js";
import type { Client } from "../trial/client.js";
import type { TrialContext } from "../trial/plugin.js";
import { within } from "../waiting.js";
import type { Probe, Watch } from "./probe.js";

const STEP_LIMIT_MS = 10_000;

export interface Watches extends Watch {
  /** The metrics of the probes that broke down, with the reason. */
  readonly absent: Readonly<Record<string, string>>;
}

/** All probes as one. A probe that breaks down costs its own metrics, not the trial. */
export async function watchAll(
  probes: readonly Probe[],
  trial: TrialContext,
  client: Client,
): Promise<Watches> {
  const absent: Record<string, string> = {};
  const working = new Map<Probe, Watch>();
  const attempt = async <T>(probe: Probe, step: () => Promise<T>): Promise<T | undefined> => {
    try {
      return await within(step(), STEP_LIMIT_MS, "it did not answer");
    } catch (error) {
      working.delete(probe);
      for (const { name } of probe.metrics)
        absent[name] = `the ${probe.name} probe failed: ${messageOf(error)}`;
      return undefined;
    }
  };
  const each = async (step: keyof Watch): Promise<void> => {
    await Promise.all([...working].map(([probe, watch]) => attempt(probe, () => watch[step]())));
  };
  for (const probe of probes) {
    const watch = await attempt(probe, () => probe.watch(trial, client));
    if (watch !== undefined) working.set(probe, watch);
  }
  return { absent, open: () => each("open"), close: () => each("close") };
}
