import { measureThroughput } from "../calibrate/calibrate.js";
import { messageOf } from "../errors.js";
import { planLink } from "../lab/link-plan.js";
import { openLocalLab } from "../lab/local/local-lab.js";
import type { Progress } from "../progress.js";
import type { Levels } from "../study/factor.js";

const DURATION_S = 2;

/** What iperf3 gets over the same link between the same ends: the transport without HTTP or encryption. */
export interface Control {
  readonly transport: "tcp" | "udp";
  /** Both null where it could not be measured, which `warnings` then explains. */
  readonly mbps: number | null;
  /** What the link's rate allows after headers. */
  readonly askedMbps: number | null;
  readonly warnings: readonly string[];
}

/** The machine is claimed. Buffers are sized for the link, so that the link is what is checked. */
export async function runControls(
  cell: Levels,
  seed: number,
  progress: Progress,
  stop: AbortSignal,
): Promise<Control[]> {
  const settings = { ...cell, tuning: "fair" };
  await using lab = await openLocalLab();
  const calibrating = { lab, settings, plan: planLink(settings, seed, 1), durationS: DURATION_S, stop };
  const controls: Control[] = [];
  for (const transport of ["tcp", "udp"] as const) {
    try {
      const { mbps, askedMbps, warnings } = await progress.step(
        `control: iperf3, ${transport.toUpperCase()}`,
        () => measureThroughput(calibrating, transport),
      );
      controls.push({ transport, mbps, askedMbps, warnings });
    } catch (error) {
      stop.throwIfAborted();
      controls.push({ transport, mbps: null, askedMbps: null, warnings: [messageOf(error)] });
    }
  }
  return controls;
}
