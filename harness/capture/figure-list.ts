import type { Metric } from "../study/metric.js";
import type { Figures } from "./findings.js";

export interface CaptureFigure extends Metric {
  of(figures: Figures): number | null | undefined;
}

/** The metrics of a capture trial, and the rows of every table of a capture. */
export const CAPTURE_FIGURES: readonly CaptureFigure[] = [
  {
    name: "packetRttMs",
    title: "packet RTT",
    unit: "ms",
    help: "the mean time from sending a data packet until it is first acknowledged, at the sender",
    better: "lower",
    of: ({ packetRttMs }) => packetRttMs?.mean,
  },
  {
    name: "packetRttP50Ms",
    title: "packet RTT, median",
    unit: "ms",
    help: "half of the packets were acknowledged within this time",
    better: "lower",
    of: ({ packetRttMs }) => packetRttMs?.p50,
  },
  {
    name: "packetRttP99Ms",
    title: "packet RTT, 99th percentile",
    unit: "ms",
    help: "99% of the packets were acknowledged within this time",
    better: "lower",
    of: ({ packetRttMs }) => packetRttMs?.p99,
  },
  {
    name: "sentDataPackets",
    title: "data packets",
    unit: "",
    help: "the sender's, as they are on the wire, with each packet of a train counted",
    of: ({ dataPackets }) => dataPackets,
  },
  {
    name: "receivedAckPackets",
    title: "ACK packets",
    unit: "",
    help: "the receiver's packets with an acknowledgement that reached the sender",
    of: ({ ackPackets }) => ackPackets,
  },
  {
    name: "packetsPerAck",
    title: "packets per ACK",
    unit: "",
    help: "sentDataPackets over receivedAckPackets",
    of: ({ packetsPerAck }) => packetsPerAck,
  },
  {
    name: "retransmitCount",
    title: "retransmissions",
    unit: "",
    help: "data packets with bytes that had been sent before",
    better: "lower",
    canBeZero: true,
    of: ({ retransmissions }) => retransmissions,
  },
  {
    name: "blockedFrameCount",
    title: "blocked frames or zero windows",
    unit: "",
    help: "the sender's DATA_BLOCKED and STREAM_DATA_BLOCKED frames; for TCP, the receiver's zero windows",
    better: "lower",
    canBeZero: true,
    of: ({ blockedFrames }) => blockedFrames,
  },
  {
    name: "meanBurstPackets",
    title: "burst length",
    unit: "packets",
    help: "the mean length of a run of data packets under 100 µs apart",
    of: ({ burstPackets }) => burstPackets?.mean,
  },
  {
    name: "longestBurstPackets",
    title: "longest burst",
    unit: "packets",
    help: "the longest run of data packets under 100 µs apart",
    of: ({ burstPackets }) => burstPackets?.max,
  },
  {
    name: "meanPayloadBytes",
    title: "packet payload",
    unit: "bytes",
    help: "the mean TCP or UDP payload of a data packet",
    of: ({ packetBytes }) => packetBytes?.mean,
  },
  {
    name: "largestPayloadBytes",
    title: "largest packet payload",
    unit: "bytes",
    help: "the largest TCP or UDP payload of a data packet",
    of: ({ packetBytes }) => packetBytes?.max,
  },
];
