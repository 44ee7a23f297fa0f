import type { Identity } from "./identity.js";

export type Redact = (text: string) => string;

/** The same on every machine, and inside the toolbox too. */
const COMMON_PATHS = new Set(["/", "/tmp", "/home", "/usr", "/opt", "/var", "/etc", "/run"]);

/** These point to nobody, and replacing them would garble configuration and the report's sentences. */
const COMMON_NAMES = [
  ...["root", "user", "nobody", "localhost", "host", "machine", "linux", "debian", "ubuntu", "node", "test"],
  ...["quicgap", "quic", "lab", "sender", "receiver", "link", "harness", "client", "server"],
  ...[
    "ok",
    "failed",
    "unsupported",
    "measure",
    "capture",
    "profile",
    "qlog",
    "wire",
    "full",
    "traces",
    "inputs",
  ],
];

/** A run may come from another account or machine than the one that passes it on. */
const ANY_HOME = /(?<![\w.~$-])\/(?:home|Users)\/[\p{L}\d_][\p{L}\d_.-]*(?=\/)/gu;

const OCTET = "(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)";
const ANY_ADDRESS = new RegExp(`(?<![\\w.])(?!127\\.)(?:${OCTET}\\.){3}${OCTET}(?!\\.?\\w)`, "g");
/** From the block that is kept for documentation. */
const NO_ADDRESS = "192.0.2.0";

/** Below this length a name is too likely to be part of an identifier, as "vm" is of "vm_area". */
const DISTINCT_LENGTH = 5;

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

function longestFirst(pairs: Identity["paths"]): Identity["paths"] {
  return pairs.toSorted(([a], [b]) => b.length - a.length);
}

/** As a path is, as JSON in a log has it, and as a URL does. */
function spellingsOf(path: string): string[] {
  const inUrl = encodeURI(path).replace(/[#?]/g, encodeURIComponent);
  return [...new Set([path, JSON.stringify(path).slice(1, -1), inUrl])];
}

function pathPattern(path: string): RegExp {
  // A path as short as /root may well be the end of another.
  const start = path.lastIndexOf("/") === 0 ? "(?<![\\w.-])" : "";
  return new RegExp(`${start}(?:${spellingsOf(path).map(literal).join("|")})(?![\\w-])`, "g");
}

function namePattern(name: string): RegExp {
  const letter = name.length < DISTINCT_LENGTH ? "[\\p{L}\\d_]" : "[\\p{L}\\d]";
  return new RegExp(
    `(?<!${letter})${literal(name)}(?!${letter})`,
    name.length < DISTINCT_LENGTH ? "gu" : "giu",
  );
}

/** Replaces paths, then names where they are whole words. `vocabulary` has the words that a run needs as they are. */
export function redactorOf(
  { paths, names, hasAddresses }: Identity,
  vocabulary: readonly string[] = [],
): Redact {
  const kept = new Set([...COMMON_NAMES, ...vocabulary].map((word) => word.toLowerCase()));
  const rules = [
    ...longestFirst(paths)
      .filter(([path]) => !COMMON_PATHS.has(path))
      .map(([path, standIn]) => [pathPattern(path), standIn] as const),
    [ANY_HOME, "$HOME"] as const,
    ...(hasAddresses ? [[ANY_ADDRESS, NO_ADDRESS] as const] : []),
    ...longestFirst(names)
      .filter(([name]) => /\p{L}/u.test(name) && name.length > 1 && !kept.has(name.toLowerCase()))
      .map(([name, standIn]) => [namePattern(name), standIn] as const),
  ];
  return (text) => rules.reduce((sofar, [pattern, standIn]) => sofar.replace(pattern, () => standIn), text);
}

/** Every string of plain data. A key is the format's own word, unless it holds a path. */
export function redactedData<T>(data: T, redact: Redact): T {
  if (typeof data === "string") return redact(data) as T;
  if (Array.isArray(data)) return data.map((item) => redactedData(item, redact)) as T;
  if (typeof data !== "object" || data === null) return data;
  const entries = Object.entries(data).map(([key, value]) => [
    key.includes("/") ? redact(key) : key,
    redactedData(value, redact),
  ]);
  return Object.fromEntries(entries);
}

/** JSON is redacted by its strings, so that it stays JSON and keeps its keys. */
export function redactedFile(name: string, text: string, redact: Redact): string {
  if (!/\.jsonl?$/.test(name)) return redact(text);
  const ofLine = (line: string): string => {
    try {
      return JSON.stringify(redactedData(JSON.parse(line), redact));
    } catch {
      return redact(line);
    }
  };
  return text.split("\n").map(ofLine).join("\n");
}
