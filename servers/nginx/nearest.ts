import { literal } from "./quoting.js";

/** Routes that share more parameters than this with a request are equally near. */
export const MOST_SHARED = 32;
/** Of one path's table. Routes beyond it are found only by their exact URLs. */
export const LONGEST_TABLE = 256 * 1024;

export interface Candidate {
  readonly id: number;
  /** Empty, or with its question mark. */
  readonly query: string;
}

/**
 * One path's routes for `nearestPatterns`, a line each: "7 &a=1&b=2". The first of equally near ones wins,
 * which is the one with the fewest parameters. Those that all routes have decide nothing and are left out.
 */
export function candidateTable(candidates: readonly Candidate[]): string {
  const rows = candidates
    .map(({ id, query }) => ({ id, parameters: new Set(query.slice(1).split("&").filter(Boolean)) }))
    .sort((a, b) => a.parameters.size - b.parameters.size);
  const common = new Set(
    [...(rows[0]?.parameters ?? [])].filter((each) => rows.every(({ parameters }) => parameters.has(each))),
  );
  let table = "";
  for (const { id, parameters } of rows) {
    const line = `\n${id} ${[...parameters].map((each) => (common.has(each) ? "" : `&${each}`)).join("")}`;
    if (table === "" || table.length + line.length <= LONGEST_TABLE) table += line;
  }
  return table;
}

function sharing(count: number): string {
  const hasEnough = String.raw`(?=(?:&[^&\n]++){${count}})`;
  const isInLastLine = String.raw`(?=(?>.*\n).*?&\2&)`;
  return String.raw`\n(\d+) ${hasEnough}(?>[^\n]*?&([^&\n]++)${isInLastLine}){${count}}`;
}

/** For a table with a request's "&a=1&c=3&" as its last line. The first to match captures the nearest's id. */
export function nearestPatterns(): string[] {
  const counts = Array.from({ length: MOST_SHARED }, (_, index) => MOST_SHARED - index);
  return [...counts.map(sharing), String.raw`^\n(\d+) `];
}

export function nearestMapEntries(): string {
  return nearestPatterns()
    .map((pattern) => `${literal(`~(?s)${pattern}`)} $1;`)
    .join("\n");
}
