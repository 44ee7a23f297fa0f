import { freemem } from "node:os";
import { rivalCountOf } from "../fairness/factors.js";
import { type Host, SCRATCH } from "../lab/host.js";
import type { RealNetwork } from "../lab/lab.js";
import { type Carriage, carriageOf } from "../lab/protocol.js";
import { TUN_DEVICE } from "../lab/tunnel-network.js";
import { describeExit, lineReader } from "../process.js";
import { roughBytes } from "../rough.js";
import type { TrialContext } from "../trial/plugin.js";
import { pollFor } from "../waiting.js";
import { TRANSPORT_OF, type Transport } from "./findings.js";
import { tcpdumpLayer } from "./layers.js";

export const PCAP_PATH = `${SCRATCH}/capture.pcap`;
/** A capture is in RAM until its trial is over. */
const MOST_CAPTURE_BYTES = 2e9;

/** TCP's figures need its headers alone, and this has room for the ServerHello's cipher too. */
const SNAP_BYTES: Readonly<Record<Transport, number>> = { tcp: 256, quic: 262_144 };
const BUFFER_KIB: Readonly<Record<Transport, number>> = { tcp: 64 * 1024, quic: 256 * 1024 };
/** The kernel hands over a part-filled buffer after a second or two. */
const DRAIN_LIMIT_MS = 20_000;
const KILLED_FOR_SIZE = 128 + 25;

// A host gives pipes and no signals. Each line asks for the counts, and the end of input ends tcpdump.
const RELAY = `(while read -r _; do kill -USR1 $$; done; kill $$) <&3 >/dev/null 2>&1 & exec "$@"`;

/** About how large the capture of a transfer is. TCP's is largest where each packet is a record. */
export function captureBytes(protocol: Carriage, bodyBytes: number): number {
  return Math.min(MOST_CAPTURE_BYTES, bodyBytes * { tcp: 0.22, quic: 1.1 }[TRANSPORT_OF[protocol]]);
}

interface DumpCounts {
  readonly captured: number;
  /** By the kernel, the dropped ones included. */
  readonly received: number;
  readonly dropped: number;
}

/** From the line with which tcpdump answers SIGUSR1. */
function parseCounts(line: string): DumpCounts | undefined {
  const found = /(\d+) packets? captured, (\d+) packets? received by filter, (\d+) packets? dropped/.exec(
    line,
  );
  if (found === null) return undefined;
  return { captured: Number(found[1]), received: Number(found[2]), dropped: Number(found[3]) };
}

async function deviceOf(host: Host): Promise<string> {
  const device = /^(\S+)\t0{8}\t/m.exec(await host.readNetworkCounters("route"))?.[1];
  if (device === undefined) throw new Error("the sender has no default route");
  return device;
}

/** A real host has other traffic, which is nobody's to keep. */
function ownTraffic({ peerAddress }: RealNetwork): string[] {
  return ["port", "443", ...(peerAddress ? ["and", "host", peerAddress] : [])];
}

export interface Dump {
  /** Ends it once all that has passed the device so far is in the file. Gives how many packets are not. */
  finish(): Promise<number>;
}

/** Captures all that the sender's programs send and get, but for rivals, into `PCAP_PATH`. Returns once it does. */
export async function startDump({ sender, settings, lab, tunnel }: TrialContext): Promise<Dump> {
  const protocol = carriageOf(settings);
  const device = tunnel ? TUN_DEVICE : (lab.realNetwork?.senderDevice ?? (await deviceOf(sender)));
  const limitBytes = Math.floor(Math.min(MOST_CAPTURE_BYTES, freemem() / 2));
  const tcpdump = sender.start({
    name: "tcpdump",
    account: "harness",
    layer: tcpdumpLayer,
    privileged: true,
    pipes: 1,
    argv: [
      ...["sh", "-c", RELAY, "sh", "prlimit", `--fsize=${limitBytes}`, "--core=0"],
      ...["tcpdump", "-i", device, "-n", "--no-promiscuous-mode", "-Z", "root"],
      ...["-B", String(BUFFER_KIB[TRANSPORT_OF[protocol]]), "-s", String(SNAP_BYTES[TRANSPORT_OF[protocol]])],
      ...["--time-stamp-precision=nano", "-w", PCAP_PATH],
      ...(rivalCountOf(settings) > 0 ? ["not", "host", lab.rivalAddress] : []),
      ...(lab.realNetwork ? ownTraffic(lab.realNetwork) : []),
    ],
  });
  tcpdump.stdout.resume();
  const [control] = tcpdump.pipes;
  if (control === undefined) throw new Error("tcpdump has no pipe");
  control.resume();
  const nextLine = lineReader("tcpdump", tcpdump, tcpdump.stderr);
  while (!(await nextLine()).includes("listening on"));

  const counts = async (): Promise<DumpCounts> => {
    control.write("\n");
    for (;;) {
      const said = parseCounts(await nextLine());
      if (said !== undefined) return said;
    }
  };
  const drain = async (): Promise<number> => {
    const { received, dropped } = await counts();
    const isDrained = await pollFor(
      async () => ((await counts()).captured + dropped >= received ? true : undefined),
      DRAIN_LIMIT_MS,
    );
    if (!isDrained) throw new Error("tcpdump did not write all that it had captured");
    return dropped;
  };
  return {
    async finish() {
      const draining = drain();
      await draining.catch(() => {});
      control.end();
      const status = await tcpdump.exited;
      if (status === KILLED_FOR_SIZE)
        throw new Error(`the capture outgrew ${roughBytes(limitBytes)}; try a shorter trial`);
      if (status !== 0) throw new Error(describeExit("tcpdump", status, tcpdump.log()));
      return draining;
    },
  };
}
