import type { Lab, LiveLink } from "../lab/lab.js";
import { lineReader } from "../process.js";
import { baseLayer } from "../toolbox/layer.js";
import { unlessAborted, within } from "../waiting.js";

/** Beyond the test's own length. */
const LIMIT_MS = 60_000;

/** One second at the receiver. Packets are counted for UDP only. */
export interface Second {
  readonly mbps: number;
  readonly packets: number;
  readonly lostPackets: number;
}

export interface IperfLoad {
  readonly flags: readonly string[];
  readonly serverEnv?: Readonly<Record<string, string>>;
  /** Seconds that are left out, and seconds that count after them. */
  readonly warmUpS: number;
  readonly durationS: number;
}

export interface IperfTest extends IperfLoad {
  readonly env: Readonly<Record<string, string>>;
  /** The link is started after this many seconds, so that a trace's seconds are iperf3's. */
  readonly linkStartS: number;
}

interface Event {
  readonly event: string;
  readonly data: { sum?: { bits_per_second: number; packets?: number; lost_packets?: number } };
}

/** The second that a line of `--json-stream` reports, if it reports one. */
export function parseEvent(line: string): Second | undefined {
  const { event, data } = JSON.parse(line) as Event;
  if (event === "error") throw new Error(`iperf3: ${String(data)}`);
  if (event !== "interval" || data.sum === undefined) return undefined;
  return {
    mbps: data.sum.bits_per_second / 1e6,
    packets: data.sum.packets ?? 0,
    lostPackets: data.sum.lost_packets ?? 0,
  };
}

async function startIperfServer(lab: Lab, env: IperfLoad["serverEnv"]): Promise<string> {
  const [origin] = await lab.origins(1);
  const address = origin?.address ?? "";
  const argv = ["iperf3", "--server", "--bind", address, "--interval", "0", "--forceflush"];
  const nextLine = lineReader(
    "iperf3",
    lab.sender.start({ name: "iperf3", account: "sender", layer: baseLayer, argv, env }),
  );
  while (!(await nextLine()).includes("listening"));
  return address;
}

/** The client is the receiver, as in a download. It is given longer than is read, and then killed. */
export function iperfCommand(address: string, { flags, warmUpS, durationS }: IperfLoad): string[] {
  const seconds = String(warmUpS + durationS + 5);
  return [
    "iperf3",
    "--client",
    address,
    "--reverse",
    "--time",
    seconds,
    "--json-stream",
    "--forceflush",
    ...flags,
  ];
}

/** Reads a running client's seconds. `onSecond` is told how many have passed. */
export async function readSeconds(
  nextLine: () => Promise<string>,
  count: number,
  onSecond: (passed: number) => Promise<void>,
): Promise<Second[]> {
  const seconds: Second[] = [];
  while (seconds.length < count) {
    const second = parseEvent(await nextLine());
    if (second) await onSecond(seconds.push(second));
  }
  return seconds;
}

export async function runIperf(
  lab: Lab,
  link: LiveLink,
  test: IperfTest,
  stop: AbortSignal,
): Promise<Second[]> {
  const count = test.warmUpS + test.durationS;
  const run = async (): Promise<Second[]> => {
    const argv = iperfCommand(await startIperfServer(lab, test.serverEnv), test);
    const client = lab.receiver.start({
      name: "iperf3",
      account: "receiver",
      layer: baseLayer,
      argv,
      env: test.env,
    });
    return readSeconds(lineReader("iperf3", client), count, async (passed) => {
      if (passed === test.linkStartS) await link.start();
    });
  };
  try {
    return (
      await within(unlessAborted(run(), stop), count * 1000 + LIMIT_MS, "iperf3 got nothing through")
    ).slice(test.warmUpS);
  } finally {
    await Promise.all([lab.sender.reset(), lab.receiver.reset()]);
  }
}
