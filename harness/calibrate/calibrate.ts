import type { Lab } from "../lab/lab.js";
import { bytesIn, ETHERNET_HEADER_BYTES } from "../lab/link.js";
import type { LinkPlan } from "../lab/link-plan.js";
import { firstOf, type Stretch } from "../lab/schedule.js";
import { receiverEnvironment, UDP_LIBRARY } from "../lab/tuning.js";
import { emulatorDoubts } from "../probes/link-doubts.js";
import { parseRtts } from "../probes/ping.js";
import { outputOf } from "../process.js";
import type { Levels } from "../study/factor.js";
import { labelRate } from "../study/units.js";
import { baseLayer } from "../toolbox/layer.js";
import { mean, sum } from "../trial/reading.js";
import { unlessAborted } from "../waiting.js";
import { type IperfLoad, runIperf, type Second } from "./iperf.js";

/** IP with TCP and its timestamps, and IP with UDP. */
const HEADER_BYTES = { tcp: 52, udp: 28 };
const PING_COUNT = 300;
/** Slow start, and the recovery from its overshoot. */
const TCP_WARM_UP_S = 3;
const OVERLOAD = 1.05;
/** Loss is measured well below the rate, so that neither the queue nor a core adds to it. */
const LOSS_LOAD_SHARE = 0.5;
/** Faster than this, iperf3 writes several datagrams at a time. It numbers writes, so it cannot count losses then. */
const ONE_AT_A_TIME_BPS = 150e6;
/** iperf3 reads datagrams one by one. Offered more than this, a receiver on one core gets nothing else done. */
const FASTEST_UDP_BPS = 2e9;
const LARGEST_WRITE_BYTES = 65_000;

export interface Calibrating {
  readonly lab: Lab;
  readonly settings: Levels;
  readonly plan: LinkPlan;
  readonly durationS: number;
  readonly stop: AbortSignal;
}

export interface Throughput {
  /** Payload. */
  readonly mbps: number;
  /** What the rate allows after headers. */
  readonly askedMbps: number;
  /** With headers, to set beside the link's rate. */
  readonly wireMbpsBySecond: readonly number[];
  readonly warnings: readonly string[];
}

function packetBytes({ link }: LinkPlan): number {
  return link.pathMtu ?? link.mtu;
}

function meanBps(stretches: readonly Stretch[]): number {
  return (
    sum(stretches.map(({ rateBps, durationMs }) => rateBps * durationMs)) /
    sum(stretches.map(({ durationMs }) => durationMs))
  );
}

/** A trace's first round trip at one rate, without its uplink, which may be out. */
function steadily({ link, stretches }: LinkPlan, rateBps: number): Stretch[] {
  return firstOf(stretches, 1).map((first) => ({ ...first, rateBps, uplinkBps: link.uplinkBps }));
}

export function askedMbpsBySecond({ stretches }: LinkPlan, durationS: number): number[] {
  const megabitsBy = (seconds: number): number =>
    seconds === 0 ? 0 : (meanBps(firstOf(stretches, seconds * 1000)) * seconds) / 1e6;
  return Array.from({ length: durationS }, (_, second) =>
    Math.max(0, megabitsBy(second + 1) - megabitsBy(second)),
  );
}

async function measure(
  calibrating: Calibrating,
  load: IperfLoad,
): Promise<{ seconds: Second[]; warnings(usePercent: number): string[] }> {
  const { lab, settings, plan, stop } = calibrating;
  const live = await lab.configure(settings, plan);
  // Loss has to shape the warm-up too; a trace has to begin with the first second that counts.
  const linkStartS = plan.link.trace ? load.warmUpS : 1;
  const seconds = await runIperf(
    lab,
    live,
    { ...load, env: receiverEnvironment(settings), linkStartS },
    stop,
  );
  const report = await live.report();
  await lab.verify();
  return {
    seconds,
    warnings: (usePercent) => (report ? emulatorDoubts(report, plan.link.longestRttMs, usePercent) : []),
  };
}

function udpTest({ plan, durationS }: Calibrating, rateBps: number): IperfLoad {
  const datagramBytes = packetBytes(plan) - HEADER_BYTES.udp;
  const perWrite = Math.min(
    Math.ceil(rateBps / ONE_AT_A_TIME_BPS),
    Math.floor(LARGEST_WRITE_BYTES / datagramBytes),
  );
  return {
    flags: ["--udp", "--bitrate", String(Math.ceil(rateBps)), "--length", String(perWrite * datagramBytes)],
    serverEnv: { LD_PRELOAD: UDP_LIBRARY, QUICGAP_UDP_SEGMENT_BYTES: String(datagramBytes) },
    warmUpS: 2,
    durationS,
  };
}

export function tcpTest({ plan, durationS }: Calibrating): IperfLoad {
  const { meanBps, pathMtu, longestRttMs } = plan.link;
  // iperf3 counts whole reads, so they have to be small beside a second's bytes.
  const readBytes = Math.min(Math.max(bytesIn(meanBps, 1), 1000), 2 ** 20);
  const flags = [
    "--length",
    String(readBytes),
    "--zerocopy",
    ...(pathMtu ? ["--set-mss", String(pathMtu - 40)] : []),
  ];
  return { flags, warmUpS: TCP_WARM_UP_S + Math.ceil(longestRttMs / 100), durationS };
}

export async function measureThroughput(
  calibrating: Calibrating,
  transport: "tcp" | "udp",
): Promise<Throughput> {
  const { plan, durationS } = calibrating;
  const met = firstOf(plan.stretches, durationS * 1000);
  const peakBps = met.reduce((most, { rateBps }) => Math.max(most, rateBps), 100e3);
  const share = (packetBytes(plan) - HEADER_BYTES[transport]) / (packetBytes(plan) + ETHERNET_HEADER_BYTES);
  const test =
    transport === "tcp"
      ? tcpTest(calibrating)
      : udpTest(
          calibrating,
          (Math.min(peakBps, FASTEST_UDP_BPS) * share * OVERLOAD) / (1 - plan.link.lossShare),
        );
  const { seconds, warnings } = await measure(calibrating, test);
  const [mbps, askedMbps] = [mean(seconds.map((second) => second.mbps)), (meanBps(met) * share) / 1e6];
  return {
    mbps,
    askedMbps,
    wireMbpsBySecond: seconds.map((second) => second.mbps / share),
    warnings:
      transport === "udp" && peakBps > FASTEST_UDP_BPS
        ? [`UDP was sent at ${labelRate(FASTEST_UDP_BPS)}, about the most that iperf3 can read. Go by TCP.`]
        : warnings((100 * mbps) / askedMbps),
  };
}

/** Of a trace, at its peak rate throughout: its outages would fill the queue. */
export async function measureLoss(calibrating: Calibrating): Promise<{ lost: number; sent: number }> {
  const { link } = calibrating.plan;
  const plan = {
    ...calibrating.plan,
    stretches: steadily(calibrating.plan, link.peakBps),
  };
  const rateBps = Math.min(link.peakBps * LOSS_LOAD_SHARE, ONE_AT_A_TIME_BPS);
  const { seconds } = await measure({ ...calibrating, plan }, udpTest(calibrating, rateBps));
  return {
    lost: sum(seconds.map(({ lostPackets }) => lostPackets)),
    sent: sum(seconds.map(({ packets }) => packets)),
  };
}

/** Sorted. The link is not started, so it loses none; a trace that starts in an outage is given its mean rate. */
export async function measureIdleRtts(
  { lab, settings, plan, stop }: Calibrating,
  count = PING_COUNT,
): Promise<number[]> {
  await lab.configure(settings, {
    ...plan,
    stretches: steadily(plan, plan.link.meanBps),
  });
  const argv = ["ping", "-n", "-s", "16", "-i", "0.01", "-c", String(count), lab.receiverAddress];
  const ping = lab.sender.start({
    name: "ping",
    account: "harness",
    layer: baseLayer,
    argv,
    privileged: true,
  });
  return parseRtts(await unlessAborted(outputOf("ping", ping), stop)).sort((a, b) => a - b);
}
