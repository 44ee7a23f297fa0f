import { CAPTURE_FIGURES, type CaptureFigure } from "../capture/figure-list.js";
import type { Figures, Findings, Transport } from "../capture/findings.js";
import { type Evidence, evidenceFile } from "../results/evidence.js";
import type { Exhibit } from "../study/exhibit.js";
import { type Absent, type Reading, sum } from "../trial/reading.js";

export interface CaptureEvidence {
  /** That of the cell's protocol. */
  readonly transport: Transport;
  /** Packets that the kernel had no room for in tcpdump's buffer. */
  readonly droppedPackets: number;
  /** Set where TCP has to find a smaller MSS than its handshake gave, and hands its device trains. */
  readonly hasUnknownMss?: boolean;
  readonly findings: Findings;
}

export const captureFile = evidenceFile<CaptureEvidence>("capture.json");

/** Figures stand for the trial only if this much of it at most went unread. */
const MOST_UNREAD_SHARE = 0.01;

function figuresOf({
  transport,
  droppedPackets,
  hasUnknownMss,
  findings,
}: CaptureEvidence): Figures | Absent {
  // A lost ACK would lengthen packet RTTs, and a lost data packet hide a retransmission.
  if (droppedPackets > 0)
    return {
      absent: `the capture lost ${droppedPackets} of its packets; try a slower link or a shorter trial`,
    };
  if (hasUnknownMss)
    return { absent: "the path's MTU hides how TCP's trains are cut into packets; add --tso off" };
  if (findings.isCutOff) return { absent: "the capture was cut off" };
  const figures = findings.totals[transport];
  if (figures === null) return { absent: `the capture has no ${transport.toUpperCase()} connection` };
  const connections = findings.connections.filter((each) => each.transport === transport);
  const unread = sum(connections.map((each) => each.unread));
  const isRead = figures.ackPackets !== null && unread <= MOST_UNREAD_SHARE * figures.dataPackets;
  if (unread === 0 || isRead) return figures;
  const isKeyless = connections.some(({ missingKeys }) => missingKeys.length > 0);
  const why = isKeyless ? "the client did not log their keys" : "capture.json has the reader's notes";
  return { absent: `${unread} of the capture's packets could not be decrypted; ${why}` };
}

export function readCapture(evidence: Evidence): Reading | undefined {
  const saved = captureFile.read(evidence);
  if (saved === undefined) return undefined;
  const figures = figuresOf(saved);
  const values = CAPTURE_FIGURES.map(({ name, of }) => [
    name,
    "absent" in figures ? figures : (of(figures) ?? { absent: "the capture has no packet that shows it" }),
  ]);
  return { values: Object.fromEntries(values) };
}

function packetTable(valueFor: (figure: CaptureFigure) => number | null | undefined): Exhibit {
  return {
    kind: "table",
    title: "Packets at the sender",
    note: "Packet RTT is the mean time until a data packet is first acknowledged. It holds the path, the link's queue, and the receiver's work and waiting.",
    rows: CAPTURE_FIGURES.map((figure) => ({
      label: figure.title,
      unit: figure.unit,
      value: valueFor(figure) ?? null,
    })),
  };
}

export function captureExhibits(evidence: Evidence): Exhibit[] {
  const saved = captureFile.read(evidence);
  const figures = saved && figuresOf(saved);
  return figures === undefined || "absent" in figures ? [] : [packetTable(({ of }) => of(figures))];
}

export function storedCaptureExhibits(metrics: Readonly<Record<string, number>>): Exhibit[] {
  return CAPTURE_FIGURES.some(({ name }) => name in metrics)
    ? [packetTable(({ name }) => metrics[name])]
    : [];
}
