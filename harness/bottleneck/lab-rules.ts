import { figure } from "../report/figures.js";
import { LEAST_JUDGED_MS } from "./core-rules.js";
import { percentOf, type Rule, unknown } from "./rule.js";
import type { Bounds } from "./signs.js";

const MUCH_TAKEN = 0.15;
/** An end that idled this much had a core whenever it needed one, whatever else ran. */
const ENOUGH_IDLE = 0.3;
const LATE_SHARE_OF_RTT = 0.5;

/** How much of a core went to other processes and other guests, at the end that lost more. */
function takenShare({ cores, strangerMs, elapsedMs }: Bounds): number {
  const stolenMs = Math.max(...Object.values(cores).map(({ stolenMs, count }) => stolenMs / count));
  return elapsedMs < LEAST_JUDGED_MS ? 0 : (strangerMs / cores.receiver.count + stolenMs) / elapsedMs;
}

export function isDisturbed(bounds: Bounds): boolean {
  return takenShare(bounds) >= MUCH_TAKEN;
}

export const disturbance: Rule = ({ bounds }) =>
  isDisturbed(bounds)
    ? unknown(
        `other work took ${percentOf(takenShare(bounds))} of a core from the lab`,
        "Leave the machine idle, and run again.",
        { takenPercent: 100 * takenShare(bounds) },
      )
    : undefined;

/** An end that was crowded out drops packets, which the rules on loss would then blame. */
export const crowding: Rule = (signs, budget) => {
  const { cores, elapsedMs } = signs.bounds;
  const isCrowded = Object.values(cores).some(
    ({ idleMs, count }) => idleMs < ENOUGH_IDLE * count * elapsedMs,
  );
  return isCrowded ? disturbance(signs, budget) : undefined;
};

export const failingEmulator: Rule = ({ link: { emulator }, bounds }) => {
  if (emulator === undefined || emulator.missedPackets === 0) return undefined;
  return {
    cause: "emulator",
    reason: `it dropped ${figure(emulator.missedPackets)} packets that it could not keep up with`,
    figures: { emulatorDropCount: emulator.missedPackets, rttMs: bounds.rttMs },
    next: "Run as root, or use a slower link.",
  };
};

export const lateEmulator: Rule = ({ bounds, link }) => {
  const lateMs = (link.emulator?.lateP50Us ?? 0) / 1000;
  if (lateMs <= Math.max(1, LATE_SHARE_OF_RTT * bounds.rttMs)) return undefined;
  return {
    cause: "emulator",
    reason: `it released half of all packets over ${figure(lateMs)} ms late`,
    figures: { emulatorLateMs: lateMs },
    next: "Leave the machine idle, and run as root.",
  };
};
