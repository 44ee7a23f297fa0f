import { type Entry, withHeader } from "./har-entry.js";

/** The response that a mirror keeps for one method and URL. */
export interface Choice {
  readonly response: Entry;
  /** The entries that hold its body: itself, or ranges. */
  readonly parts: readonly Entry[];
}

export function keyOf({ method, url }: Pick<Entry, "method" | "url">): string {
  return `${method} ${url}`;
}

export function grouped(entries: readonly Entry[], by: (entry: Entry) => string): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const group = groups.get(by(entry));
    if (group) group.push(entry);
    else groups.set(by(entry), [entry]);
  }
  return groups;
}

/** Content beats a redirect, because a site that redirects to set a cookie would loop in a mirror. */
function merit({ status, bodyBytes, isCached, isInternal }: Entry): number {
  const isUseful = status < 400;
  const ofKind = status < 300 && bodyBytes > 0 ? 3 : isUseful && status >= 300 ? 2 : isUseful ? 1 : 0;
  return ofKind * 2 + (isCached || isInternal ? 0 : 1);
}

function joined(entries: readonly Entry[]): Choice | undefined {
  const ranges = entries.filter(({ outcome }) => outcome === "part");
  const [first] = ranges;
  if (!first?.range) return undefined;
  const { totalBytes } = first.range;
  const startOf = (entry: Entry): number => entry.range?.firstByte ?? 0;
  const parts = ranges.filter(({ range }) => range?.totalBytes === totalBytes);
  let coveredBytes = 0;
  for (const part of parts.toSorted((a, b) => startOf(a) - startOf(b))) {
    if (startOf(part) <= coveredBytes) coveredBytes = Math.max(coveredBytes, startOf(part) + part.bodyBytes);
  }
  if (coveredBytes < totalBytes) return undefined;
  const headers = withHeader(first.headers, "content-range", "");
  return { response: { ...first, status: 200, headers, bodyBytes: totalBytes, wireBytes: undefined }, parts };
}

/** The best response for each key that has a whole one; among equals, the first. */
export function choose(entries: readonly Entry[]): Map<string, Choice> {
  const choices = new Map<string, Choice>();
  for (const [key, repeats] of grouped(entries, keyOf)) {
    const wholes = repeats.filter(({ outcome }) => outcome === "whole");
    const [best] = [...wholes.map((response) => ({ response, parts: [response] })), joined(repeats) ?? []]
      .flat()
      .sort((a, b) => merit(b.response) - merit(a.response));
    if (best) choices.set(key, best);
  }
  return choices;
}
