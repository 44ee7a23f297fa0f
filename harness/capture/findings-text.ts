import { figure } from "../report/figures.js";
import { paragraphs, table, wrapped } from "../report/plain-text.js";
import { counted, whole } from "../report/prose.js";
import { roughBytes } from "../rough.js";
import { CAPTURE_FIGURES } from "./figure-list.js";
import type { Connection, Findings, Transport } from "./findings.js";

const MOST_CONNECTIONS = 5;
const TRANSPORTS: readonly Transport[] = ["tcp", "quic"];

function opening(name: string, { format, records, connectionCount, isCutOff, skipped }: Findings): string[] {
  const reasons = Object.entries(skipped).map(([reason, count]) => `${reason} (${whole(count)})`);
  return [
    `${name}: ${format}, ${counted(records, "record")}, ${counted(connectionCount, "connection")}`,
    ...(isCutOff ? ["The file is cut off. The figures are of its whole records."] : []),
    ...(reasons.length > 0 ? [`Skipped: ${reasons.join("; ")}.`] : []),
    ...(connectionCount === 0 ? ["It holds no TCP or QUIC connection."] : []),
  ].flatMap((line) => wrapped(line, 0, 2));
}

function totalsTable({ totals }: Findings): string[] {
  const present = TRANSPORTS.flatMap((transport) => {
    const figures = totals[transport];
    return figures === null ? [] : { head: transport.toUpperCase(), figures };
  });
  if (present.length === 0) return [];
  const rows = CAPTURE_FIGURES.map(({ title, unit, of }) => [
    `${title} ${unit}`.trimEnd(),
    ...present.map(({ figures }) => figure(of(figures))),
  ]);
  return [
    ...table([["", ...present.map(({ head }) => head)], ...rows], ["left", "right", "right"]),
    ...wrapped("Packet RTT is right only if the capture was taken at the end that sends the data.", 2),
  ];
}

function connectionLines(connection: Connection): string[] {
  const { transport, client, server, sender, packetRttMs, packetsPerAck, retransmissions } = connection;
  const [from, to] = sender === "server" ? [server, client] : [client, server];
  const facts = [
    `${roughBytes(connection.dataBytes)} in ${counted(connection.dataPackets, "packet")} and ${figure(connection.durationMs)} ms`,
    packetRttMs !== null && `packet RTT ${figure(packetRttMs.mean)} ms`,
    packetsPerAck !== null && `${figure(packetsPerAck)} packets per ACK`,
    retransmissions !== null && counted(retransmissions, "retransmission"),
    connection.cipher,
    connection.keyUpdates > 0 && counted(connection.keyUpdates, "key update"),
    connection.unread > 0 && `${counted(connection.unread, "packet")} not decrypted`,
  ];
  return [
    ...wrapped(`${transport.toUpperCase()} from the ${sender} ${from} to ${to}`, 2, 4),
    ...[facts.filter(Boolean).join(", "), ...connection.notes].flatMap((line) => wrapped(line, 4, 6)),
  ];
}

function connectionList({ connections, connectionCount }: Findings): string[] {
  if (connections.length === 0) return [];
  const shown = connections.slice(0, MOST_CONNECTIONS);
  return [
    shown.length < connectionCount
      ? `The ${shown.length} largest connections; --json has more`
      : "Connections",
    ...shown.flatMap(connectionLines),
  ];
}

function missingKeys({ connections }: Findings, hasKeyLog: boolean): string[] {
  const keyless = connections.filter((each) => each.missingKeys.length > 0);
  if (keyless.length === 0) return [];
  const shown = keyless.slice(0, MOST_CONNECTIONS);
  const cure = hasKeyLog
    ? "The key log has to be of the same connections: start the client with SSLKEYLOGFILE=FILE in its environment, and capture again."
    : "Start the client with SSLKEYLOGFILE=FILE in its environment while you capture, and give that file with --keylog. curl, Chromium and Firefox all write it.";
  return [
    ...wrapped(`Keys are missing for ${counted(keyless.length, "connection")}, whose ACKs cannot be read:`),
    ...shown.flatMap((each) => each.missingKeys.flatMap((key) => wrapped(key, 2, 4))),
    ...(shown.length < keyless.length ? ["  and more, which --json has"] : []),
    ...wrapped(cure),
  ];
}

export function findingsText(name: string, findings: Findings, hasKeyLog: boolean): string {
  return paragraphs([
    opening(name, findings),
    totalsTable(findings),
    connectionList(findings),
    missingKeys(findings, hasKeyLog),
  ]);
}
