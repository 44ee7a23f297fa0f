import { protocolLabel } from "../lab/protocol.js";
import type { Exchange } from "./plugin.js";
import type { Served } from "./server.js";
import type { Wanted } from "./workload.js";

export interface Claim {
  readonly protocol: string;
  readonly wanted: readonly Wanted[];
  readonly connectionCount: number;
}

export interface Testimony<T extends Exchange> {
  /** The program's name. */
  readonly name: string;
  readonly exchanges: readonly T[];
}

export interface Proof {
  readonly witnesses: readonly string[];
  readonly observedProtocol: string | null;
  /** The first thing that contradicts the claim; null if nothing does. */
  readonly objection: string | null;
}

function objectionOf(claim: Claim, { name, exchanges }: Testimony<Exchange>): string | undefined {
  for (const { url, bodyBytes } of claim.wanted) {
    const seen = exchanges.filter((exchange) => exchange.url === url);
    const other = seen.find((exchange) => exchange.protocol !== claim.protocol);
    if (other) {
      return `${name} used ${protocolLabel(other.protocol)} in a trial that asked for ${protocolLabel(claim.protocol)}`;
    }
    const [only] = seen;
    if (only === undefined) return `${name} has no record of ${url}`;
    if (seen.length > 1) return `${name} saw ${seen.length} requests for ${url} instead of one`;
    if (only.status !== 200) return `${name} saw status ${only.status} for ${url}`;
    if (only.bodyBytes !== bodyBytes)
      return `${name} counted ${only.bodyBytes} of the ${bodyBytes} bytes of ${url}`;
  }
  return undefined;
}

function connectionObjection(claim: Claim, { name, exchanges }: Testimony<Served>): string | undefined {
  const count = new Set(exchanges.map(({ connection }) => connection)).size;
  if (count === claim.connectionCount) return undefined;
  return `${name} saw ${count} connection${count === 1 ? "" : "s"} instead of ${claim.connectionCount}`;
}

/** A trial counts only if client and server each confirm the protocol and every byte. */
export function prove(claim: Claim, client: Testimony<Exchange>, server: Testimony<Served>): Proof {
  const objections = {
    client: objectionOf(claim, client),
    server: objectionOf(claim, server) ?? connectionObjection(claim, server),
  };
  const protocols = [...client.exchanges, ...server.exchanges].map(({ protocol }) => protocol);
  return {
    witnesses: Object.entries(objections).flatMap(([witness, objection]) => (objection ? [] : [witness])),
    observedProtocol: protocols.find((protocol) => protocol !== claim.protocol) ?? protocols[0] ?? null,
    objection: objections.client ?? objections.server ?? null,
  };
}
