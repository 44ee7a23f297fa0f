import { quoted } from "../../../harness/study/quoted.js";

function numberIn(line: string): number | undefined {
  try {
    const parsed: unknown = JSON.parse(line);
    const value = typeof parsed === "object" && parsed !== null && "rung" in parsed ? parsed.rung : parsed;
    return typeof value === "number" ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Reads a bare index or {"rung": index}. An error's message continues "it ...". */
export function rungIn(line: string, ladder: readonly number[]): number {
  const value = numberIn(line);
  if (value !== undefined && Number.isInteger(value) && value >= 0 && value < ladder.length) {
    // JSON has a negative zero.
    return Math.abs(value);
  }
  const meant = ladder.findIndex((mbps) =>
    [1, 1e3, 1e6].some((unit) => value !== undefined && Math.abs(value / unit - mbps) < mbps / 100),
  );
  const hint = meant < 0 ? "" : `; that looks like the bitrate of rung ${meant}`;
  throw new Error(`answered ${quoted(line)}, but a rung is an index from 0 to ${ladder.length - 1}${hint}`);
}
