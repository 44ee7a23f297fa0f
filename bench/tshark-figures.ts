import type { Transport } from "../harness/capture/findings.js";
import { mean } from "../harness/trial/reading.js";
import { tsharkFields } from "./tshark.js";

const SERVER_PORT = 443;
const BURST_GAP_S = 100e-6;
const FRAME = { notEliciting: [0, 2, 3, 0x1c, 0x1d], ack: [2, 3], blocked: [0x14, 0x15] };

/** What a capture's figures follow from. */
interface Tally {
  readonly sent: { readonly timeS: number; readonly bytes: number }[];
  readonly rttsS: number[];
  acks: number;
  retransmissions: number;
  blocked: number;
}

function emptyTally(): Tally {
  return { sent: [], rttsS: [], acks: 0, retransmissions: 0, blocked: 0 };
}

async function tallyTcp(path: string): Promise<Tally> {
  const records = await tsharkFields(path, "tcp && !icmp", {
    ...{ time: "frame.time_relative", port: "tcp.srcport", seq: "tcp.seq", length: "tcp.len" },
    ...{ ack: "tcp.ack", hasAck: "tcp.flags.ack", hasSyn: "tcp.flags.syn" },
    ...{ lefts: "tcp.options.sack_le", rights: "tcp.options.sack_re" },
    closed: "tcp.analysis.zero_window",
  });
  const tally = emptyTally();
  let flight: { from: number; to: number; timeS: number }[] = [];
  let highest = 0;
  for (const record of records) {
    const [[timeS = 0], [from = 0], [bytes = 0], [ack = 0]] = [
      record.time,
      record.seq,
      record.length,
      record.ack,
    ];
    const to = from + bytes;
    if (record.port[0] === SERVER_PORT) {
      if (bytes === 0) continue;
      tally.sent.push({ timeS, bytes });
      if (from < highest) {
        tally.retransmissions++;
        flight = flight.filter((packet) => packet.to <= from || packet.from >= to);
      } else flight.push({ from, to, timeS });
      highest = Math.max(highest, to);
    } else if (record.hasAck[0] && !record.hasSyn[0]) {
      tally.acks++;
      tally.blocked += record.closed.length;
      flight = flight.filter((packet) => {
        const isSelected = record.lefts.some(
          (left, i) => left <= packet.from && packet.to <= (record.rights[i] ?? 0),
        );
        if (packet.to > ack && !isSelected) return true;
        tally.rttsS.push(timeS - packet.timeS);
        return false;
      });
    }
  }
  return tally;
}

/** RFC 9000, 19.3.1. */
function ackRanges(
  largest: number,
  first: number,
  gaps: readonly number[],
  lengths: readonly number[],
): [number, number][] {
  const ranges: [number, number][] = [[largest - first, largest]];
  for (const [index, gap] of gaps.entries()) {
    const high = (ranges[index]?.[0] ?? 0) - gap - 2;
    ranges.push([high - (lengths[index] ?? 0), high]);
  }
  return ranges;
}

async function tallyQuic(path: string): Promise<Tally> {
  const records = await tsharkFields(path, "quic.short && !icmp", {
    ...{ time: "frame.time_relative", port: "udp.srcport", sizes: "quic.packet_length" },
    ...{ numbers: "quic.packet_number", types: "quic.frame_type" },
    ...{ largest: "quic.ack.largest_acknowledged", first: "quic.ack.first_ack_range" },
    ...{ gaps: "quic.ack.gap", lengths: "quic.ack.ack_range" },
    ...{ streams: "quic.stream.stream_id", hasOffset: "quic.stream.off", offsets: "quic.stream.offset" },
    streamBytes: "quic.stream.length",
  });
  const tally = emptyTally();
  const flight = new Map<number, number>();
  const streamEnds = new Map<number, number>();
  for (const record of records) {
    const [timeS = 0] = record.time;
    if (record.port[0] === SERVER_PORT) {
      tally.sent.push({ timeS, bytes: record.sizes.at(-1) ?? 0 });
      if (record.types.some((type) => !FRAME.notEliciting.includes(type)))
        flight.set(record.numbers.at(-1) ?? 0, timeS);
      tally.blocked += record.types.filter((type) => FRAME.blocked.includes(type)).length;
      const offsets = [...record.offsets];
      const repeats = record.streams.filter((stream, index) => {
        const [from, end] = [
          record.hasOffset[index] ? (offsets.shift() ?? 0) : 0,
          streamEnds.get(stream) ?? 0,
        ];
        streamEnds.set(stream, Math.max(end, from + (record.streamBytes[index] ?? 0)));
        return from < end;
      });
      if (repeats.length > 0) tally.retransmissions++;
      // Where a handshake packet shares the datagram, the fields do not say whose an ACK is.
    } else if (record.numbers.length === 1 && record.types.some((type) => FRAME.ack.includes(type))) {
      tally.acks++;
      const ranges = ackRanges(record.largest[0] ?? 0, record.first[0] ?? 0, record.gaps, record.lengths);
      for (const [number, sentS] of flight) {
        if (!ranges.some(([low, high]) => low <= number && number <= high)) continue;
        tally.rttsS.push(timeS - sentS);
        flight.delete(number);
      }
    }
  }
  return tally;
}

/**
 * The figures of one download from port 443, by metric name, from the fields that tshark dissects.
 * Each record has to be one packet on the wire: tshark does not split trains.
 */
export async function tsharkFigures(path: string, transport: Transport): Promise<Record<string, number>> {
  const { sent, rttsS, acks, retransmissions, blocked } = await { tcp: tallyTcp, quic: tallyQuic }[transport](
    path,
  );
  const bursts = sent.filter(({ timeS }, index) => timeS - (sent[index - 1]?.timeS ?? -1) >= BURST_GAP_S);
  return {
    packetRttMs: mean(rttsS) * 1000,
    sentDataPackets: sent.length,
    receivedAckPackets: acks,
    packetsPerAck: sent.length / acks,
    retransmitCount: retransmissions,
    blockedFrameCount: blocked,
    meanBurstPackets: sent.length / bursts.length,
    meanPayloadBytes: mean(sent.map(({ bytes }) => bytes)),
  };
}
