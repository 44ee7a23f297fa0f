import type { Host } from "../../harness/lab/host.js";
import { protocolName } from "../../harness/lab/protocol.js";
import type { EvidenceBuffer } from "../../harness/results/evidence.js";
import { logFollower } from "../../harness/trial/log-follower.js";
import { type Logged, SERVER_LOG, type Served } from "../../harness/trial/server.js";

type LogEntry = Omit<Served, "status"> & Logged & { status: string; endS?: number };

const SAMPLE_NOTE = `The whole log was not kept. Of each kind of request, by protocol, status, size, TLS and worker,
${SERVER_LOG} has only the slowest, with the number of its kind as standsFor. The proof read every line.
`;

function servedOf({ endS, tookS = 0, ...entry }: LogEntry): Served {
  return {
    ...entry,
    protocol: protocolName(entry.protocol),
    status: Number(entry.status),
    ...(endS && { startMs: Math.round((endS - tookS) * 1000) }),
  };
}

export function parseAccessLog(text: string): Served[] {
  // The last piece is empty, or a line that is still being written.
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => servedOf(JSON.parse(line) as LogEntry));
}

/** Reads the log, and keeps all of it as evidence. */
export function wholeLog(host: Host, path: string, evidence: EvidenceBuffer): () => Promise<Served[]> {
  let saved = "";
  return async () => {
    const log = (await host.readFile(path)) ?? "";
    evidence.add(SERVER_LOG, log.slice(saved.length));
    saved = log;
    return parseAccessLog(log);
  };
}

/** A log of very many lines, most of them alike. */
export class LogDigest {
  readonly served: Served[] = [];
  private readonly known = new Map<string, { entry: LogEntry; served: Served; kind: string }>();
  private readonly kinds = new Map<string, LogEntry & { standsFor: number }>();

  add(line: string): void {
    const { entry, served, kind } = this.known.get(line) ?? this.learn(line);
    this.served.push(served);
    const slowest = this.kinds.get(kind);
    if (slowest !== undefined && (slowest.tookS ?? 0) >= (entry.tookS ?? 0)) slowest.standsFor++;
    else this.kinds.set(kind, { ...entry, standsFor: (slowest?.standsFor ?? 0) + 1 });
  }

  /** A line for each kind of request since the last call. */
  takeSample(): string {
    const lines = [...this.kinds.values()].map((entry) => `${JSON.stringify(entry)}\n`);
    this.kinds.clear();
    return lines.join("");
  }

  private learn(line: string): { entry: LogEntry; served: Served; kind: string } {
    const entry = JSON.parse(line) as LogEntry;
    const kind = JSON.stringify({ ...entry, url: "", connection: "", tookS: 0 });
    const learnt = { entry, served: servedOf(entry), kind };
    this.known.set(line, learnt);
    return learnt;
  }
}

/** Reads only what is new, line by line since no string could hold it all, and keeps a sample as evidence. */
export function sampledLog(host: Host, path: string, evidence: EvidenceBuffer): () => Promise<Served[]> {
  const digest = new LogDigest();
  const follow = logFollower(host, path, (line) => digest.add(line), "latin1");
  evidence.add(`${SERVER_LOG}.not-kept`, SAMPLE_NOTE);
  return async () => {
    await follow();
    evidence.add(SERVER_LOG, digest.takeSample());
    return [...digest.served];
  };
}
