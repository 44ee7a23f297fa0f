import type { Levels } from "../../study/factor.js";
import type { End } from "../cpu-limit.js";
import { type Placement, placementOf } from "../placement.js";
import type { Facts } from "./facts.js";

export interface RealPlacement {
  /** By the end whose host it is for. */
  readonly on: Readonly<Record<End, Placement>>;
  /** Each account's CPUs, by their numbers on its own host. */
  readonly joined: Placement;
}

export function shareCores(sender: Facts, receiver: Facts | undefined): boolean {
  return sender.whereabouts.kernel === receiver?.whereabouts.kernel;
}

/** The receiver's host is split as the lab on one machine is. A sender with a machine of its own has all of it. */
export function realPlacementOf(
  settings: Levels,
  sender: Facts,
  receiver: Facts | undefined,
): RealPlacement | string {
  const all = sender.physical.flat();
  const alone: Placement = { sender: all, link: all, harness: all, receiver: [] };
  const split = receiver ? placementOf(settings, receiver.physical) : alone;
  if (typeof split === "string") return split;
  const ofSender = shareCores(sender, receiver) ? split : alone;
  return { on: { sender: ofSender, receiver: split }, joined: { ...ofSender, receiver: split.receiver } };
}
