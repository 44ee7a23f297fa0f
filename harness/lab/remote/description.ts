import { parseRtts } from "../../probes/ping.js";
import type { Card, Environment } from "../../results/run.js";
import type { Levels } from "../../study/factor.js";
import { labelRate } from "../../study/units.js";
import { splitCores } from "../cores.js";
import type { End } from "../cpu-limit.js";
import { LEAST_RTT_MS, linkOf } from "../link.js";
import { UDP_BUFFER_LIMITS, udpBufferCaps } from "../tuning.js";
import { shareCores } from "./cores.js";
import type { Machines } from "./machines.js";
import type { Side } from "./path.js";
import type { RealEnd } from "./real-end.js";

/** The least of a few, on the sender's clock. Undefined if a firewall keeps pings out. */
export async function idleRttMs(sender: RealEnd, { peer }: Side): Promise<number | undefined> {
  if (peer === undefined) return undefined;
  const argv = ["ping", "-n", "-c", "5", "-i", "0.02", "-W", "1", peer.address];
  const rttsMs = parseRtts(await sender.host.administer(argv).catch(() => ""));
  return rttsMs.length > 0 ? Math.min(...rttsMs) : undefined;
}

export function environmentOf(
  { sender, receiver, all }: Machines,
  cards: ReadonlyMap<End, Card>,
  pathRttMs: number | undefined,
): Partial<Environment> {
  const machineOf = ({ facts: { cpu, kernel, memoryBytes } }: RealEnd) => ({ cpu, kernel, memoryBytes });
  const hosts = all.flatMap((real) => {
    const card = cards.get(real.end);
    return card ? [[real.end, { ...machineOf(real), card }] as const] : [];
  });
  return { ...machineOf(receiver ?? sender), hosts: Object.fromEntries(hosts), pathRttMs };
}

/** What is not as the study says, or not as on two machines of their own. */
export function shortcomings(
  { sender, receiver }: Machines,
  cards: ReadonlyMap<End, Card>,
  pathRttMs: number | undefined,
  cells: readonly Levels[],
): string[] {
  const shaped = cells.map(linkOf).filter(({ isUnshaped }) => !isUnshaped);
  const peakBps = Math.max(0, ...shaped.map((link) => link.peakBps));
  const slowCards = [...cards].flatMap(([end, { speedMbps = Infinity }]) =>
    speedMbps * 1e6 < peakBps
      ? `The ${end}'s card carries ${labelRate(speedMbps * 1e6)}, and the study asks for up to ${labelRate(peakBps)}.`
      : [],
  );
  const isFar = pathRttMs !== undefined && pathRttMs > LEAST_RTT_MS / 2;
  return [
    ...(receiver ? splitCores(receiver.facts.physical).fidelityNotes : []),
    ...(shareCores(sender.facts, receiver?.facts)
      ? ["The two hosts are on one machine, and no real card is between them."]
      : []),
    ...slowCards,
    ...(isFar
      ? [
          `The path's own round trip is ${Math.round(pathRttMs)} ms. It adds to the link's, and buffers and queues are not sized for it.`,
        ]
      : []),
  ];
}

/** For before the run, once the hosts' own limits are known. */
export function bufferWarnings(cells: readonly Levels[], hasReceiver: boolean): string[] {
  const caps = new Map(cells.flatMap(udpBufferCaps).map(({ limit, sentence }) => [limit, sentence]));
  if (!hasReceiver) caps.delete(UDP_BUFFER_LIMITS.receive);
  return [...caps].map(
    ([limit, sentence]) => `On the ${limit.includes("rmem") ? "receiver" : "sender"}, ${sentence}`,
  );
}
