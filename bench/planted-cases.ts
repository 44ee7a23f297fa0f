import type { Bottleneck } from "../harness/bottleneck/cause.js";

/** A download whose flags put one known limit in its way. */
export interface PlantedCase extends Pick<Bottleneck, "cause" | "kind"> {
  readonly flags: string;
}

const CLIENTS = ["curl", "chromium"];
const BOTH = ["h2", "h3"];

function planted(verdict: string, flags: string, protocols = BOTH, clients = CLIENTS): PlantedCase[] {
  const [cause, kind] = verdict.split(" ") as [Bottleneck["cause"], Bottleneck["kind"]];
  return clients.flatMap((client) =>
    protocols.map((protocol) => ({
      cause,
      kind,
      flags: `--client ${client} --protocol ${protocol} ${flags}`,
    })),
  );
}

export const PLANTED_CASES: readonly PlantedCase[] = [
  ...planted("link", "--link 50mbit --size 10MB"),
  ...planted("link", "--link 100mbit --rtt 20ms --size 25MB"),
  ...planted("link", "--link 200mbit --rtt 10ms --uplink 100kbit --size 4MB", BOTH, ["curl"]),
  ...planted("receiver-cpu", "--link 1gbit --receiver-cpu 10% --size 30MB", BOTH, ["curl"]),
  ...planted("receiver-cpu", "--link 1gbit --receiver-cpu 30% --size 30MB", BOTH, ["chromium"]),
  ...planted("sender-cpu", "--link 1gbit --sender-cpu 5% --size 20MB"),
  ...planted("flow-control sender", "--link 200mbit --rtt 20ms --size 6MB --tuning stock", ["h3"]),
  ...planted(
    "flow-control sender",
    "--link 200mbit --rtt 50ms --size 15MB --set nginx.http3_stream_buffer_size=256k",
    ["h3"],
  ),
  ...planted("flow-control receiver", "--link 200mbit --rtt 20ms --size 8MB --tcp-rmem 128KiB", ["h2"]),
  ...planted("flow-control receiver", "--link 500mbit --rtt 300ms --size 150MB", ["h2"], ["chromium"]),
  // An empty socket takes a whole train, however small its buffer.
  ...planted("socket-buffer receiver", "--link 500mbit --rtt 20ms --size 10MB --udp-buffer 16KiB --gro off", [
    "h3",
  ]),
  ...planted("socket-buffer sender", "--link 200mbit --rtt 20ms --size 8MB --tcp-wmem 128KiB", ["h2"]),
  ...planted("loss random", "--link 200mbit --rtt 20ms --loss 1% --size 3MB"),
  ...planted("loss bursts", "--link 200mbit --rtt 40ms --queue 15kB --size 6MB"),
  ...planted("reordering", "--link 200mbit --rtt 20ms --reorder 2% --reorder-delay 30ms --size 4MB"),
  ...planted("mtu", "--link 100mbit --rtt 10ms --path-mtu 1300 --size 5MB", ["h2"]),
  ...planted("latency", "--link 100mbit --rtt 100ms --size 200kB"),
  ...planted("latency", "--link 1gbit --rtt 200ms --size 2MB"),
  ...planted("application sender", "--link 200mbit --rtt 10ms --size 5MB --set nginx.limit_rate=20mbit"),
  // With loss set, the emulator has to look at every packet, and not at trains.
  ...planted("emulator", "--link 10gbit --rtt 1ms --loss 0.00001% --size 400MB", ["h2"], ["curl"]),
];
