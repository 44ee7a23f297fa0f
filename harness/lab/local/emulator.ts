import { describeExit, lineReader } from "../../process.js";
import { baseLayer } from "../../toolbox/layer.js";
import { PER_PACKET_UP_TO_BPS } from "../bucket.js";
import type { AdministeredHost } from "../host.js";
import type { EmulatorReport } from "../lab.js";
import type { Link } from "../link.js";
import type { LinkPlan } from "../link-plan.js";
import { type Step, splitsTrains } from "../steps.js";
import { RECEIVER_ADDRESS, ROUTER_TO_RECEIVER, ROUTER_TO_SENDER, SENDER } from "./wiring.js";

/** From here on the emulator has no time to spare for waking often. */
const LONG_ROUNDS_FROM_BPS = 2e9;
const NAME = "the link emulator";

/** `native/link`, running for one trial. */
export interface Emulator extends AsyncDisposable {
  start(): Promise<void>;
  report(): Promise<EmulatorReport>;
  /** Why it ended, which it should not. */
  readonly ended: Promise<Error>;
}

/** The emulator's sleep between rounds blurs the delay, so it has to be small beside it. */
function roundUsOf({ peakBps, longestRttMs }: Link): number {
  return Math.round(Math.min(Math.max(25 * longestRttMs, 20), peakBps < LONG_ROUNDS_FROM_BPS ? 100 : 300));
}

/** Whether packets have to pass through the emulator. */
export function holdsPackets({ link }: LinkPlan): boolean {
  // It also has the trains cut up in a fast trace's slow seconds.
  const hasTrainsToCut = link.trace !== undefined && link.peakBps > PER_PACKET_UP_TO_BPS;
  return hasTrainsToCut || link.longestRttMs > 0 || link.lossShare > 0 || link.reorderShare > 0;
}

/** The router's whole firewall, for `iptables-restore`. */
export function firewall(plan: LinkPlan): string {
  const queues = [ROUTER_TO_RECEIVER, ROUTER_TO_SENDER].map(
    ({ device }, number) => `-A FORWARD -o ${device} -j NFQUEUE --queue-num ${number}`,
  );
  const rules = [
    ...(holdsPackets(plan) ? queues : []),
    // A router that tells nobody about the packets that were too large for it.
    ...(plan.link.pathMtu === undefined
      ? []
      : ["-A OUTPUT -p icmp --icmp-type fragmentation-needed -j DROP"]),
  ];
  return ["*filter", ...rules, "COMMIT", ""].join("\n");
}

export async function startEmulator(
  router: AdministeredHost,
  plan: LinkPlan,
  steps: readonly Step[],
): Promise<Emulator> {
  const { link, seed } = plan;
  const started = router.start({
    name: NAME,
    account: "link",
    layer: baseLayer,
    argv: ["quicgap-link"],
    privileged: true,
  });
  const nextLine = lineReader(NAME, started);
  const ask = (line: string): Promise<string> => {
    started.stdin.write(`${line}\n`);
    return nextLine();
  };
  await ask(
    JSON.stringify({
      seed,
      holdsPackets: holdsPackets(plan),
      roundUs: roundUsOf(link),
      jitterUs: Math.round(link.jitterMs * 1000),
      lossShare: link.lossShare,
      lossBurst: link.lossBurst,
      splitsTrains: splitsTrains(link),
      reorderShare: link.reorderShare,
      reorderUs: Math.round(link.reorderMs * 1000),
      ports: [
        { device: ROUTER_TO_RECEIVER.device, peer: RECEIVER_ADDRESS },
        { device: ROUTER_TO_SENDER.device, peer: SENDER.address },
      ],
      steps,
      loopFrom: steps.length - plan.stretches.length,
    }),
  );
  return {
    start: async () => void (await ask("start")),
    report: async () => JSON.parse(await ask("report")) as EmulatorReport,
    ended: started.exited.then((status) => new Error(describeExit(NAME, status, started.log()))),
    [Symbol.asyncDispose]: () => started[Symbol.asyncDispose](),
  };
}
