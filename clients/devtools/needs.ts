import { InputError } from "../../harness/errors.js";
import type { NamedOrigins } from "../../harness/lab/lab.js";
import type { Levels } from "../../harness/study/factor.js";
import type { Workload } from "../../harness/trial/workload.js";

/** What cells ask of a browser that keeps one command line for all of them. Origins are "HOST:PORT". */
export interface Needs {
  readonly overQuic: readonly string[];
  /** Those that have to start on TCP. */
  readonly overTcp: readonly string[];
  /** Hosts from which it is to learn of HTTP/3. */
  readonly discovered: readonly string[];
  /** Set where the origins have the names of real sites. */
  readonly isMirror: boolean;
  readonly sharesProcess: boolean;
  /** Undefined where it makes no difference. */
  readonly largeMediaQuota?: boolean;
}

/** QUIC is forced by name, so each protocol has names of its own. */
export function numberedOrigins(count: number, { protocol }: Levels): NamedOrigins {
  const places = Array.from({ length: count }, (_, index) => ({
    hostname: `${protocol}.origin${index + 1}.test`,
    port: 443,
  }));
  return { places, areShared: false };
}

export function needsOfCell(workload: Workload, settings: Levels, contentFolder: string): Needs {
  const wanted = workload.origins(settings, contentFolder);
  const { places } = typeof wanted === "number" ? numberedOrigins(wanted, settings) : wanted;
  const { discovers, sharesProcess = false, largeMediaQuota } = workload.pageOptions?.(settings) ?? {};
  const origins = places.map(({ hostname, port }) => `${hostname}:${port}`);
  const isQuic = settings.protocol === "h3";
  return {
    overQuic: isQuic && !discovers ? origins : [],
    overTcp: isQuic && !discovers ? [] : origins,
    discovered: isQuic && discovers ? places.map(({ hostname }) => hostname) : [],
    isMirror: typeof wanted !== "number",
    sharesProcess,
    largeMediaQuota,
  };
}

/** Throws if no one command line can serve them all. */
export function joinedNeeds(all: readonly Needs[]): Needs {
  const union = (list: "overQuic" | "overTcp" | "discovered"): string[] => [
    ...new Set(all.flatMap((needs) => needs[list])),
  ];
  const [overQuic, overTcp] = [union("overQuic"), union("overTcp")];
  const both = overQuic.find((origin) => overTcp.includes(origin));
  if (both !== undefined)
    throw new InputError(
      `one browser cannot be both told and not told that ${both} speaks HTTP/3, since that is on its command line`,
      "Start a second one for HTTP/3 and name it with --receiver-h3, or use --discovery alt-svc.",
      "Or make one run for each protocol, and set them side by side with `quicgap compare`.",
    );
  const quotas = [...new Set(all.flatMap(({ largeMediaQuota }) => largeMediaQuota ?? []))];
  if (quotas.length > 1)
    throw new InputError(
      "one browser cannot play video under both fair and stock tuning, since its media quota is on its command line",
      "Make one run for each, and set them side by side with `quicgap compare`.",
    );
  return {
    overQuic,
    overTcp,
    discovered: union("discovered"),
    isMirror: all.some(({ isMirror }) => isMirror),
    sharesProcess: all.some(({ sharesProcess }) => sharesProcess),
    largeMediaQuota: quotas[0],
  };
}
