import { InputError } from "../../../harness/errors.js";
import type { Mirror } from "../mirror/mirror.js";
import { Notes } from "../mirror/notes.js";
import { MirrorBuilder } from "../mirror/store.js";
import { type Choice, choose, keyOf } from "./har-choice.js";
import { type Entry, readEntry } from "./har-entry.js";
import { harChunks } from "./har-file.js";
import { pagesOf } from "./har-pages.js";
import { streamHar } from "./har-stream.js";

const YEAR_10000_MS = Date.UTC(10_000, 0);

/** A second reading, since the best of repeated entries is known only at the end, and bodies do not fit in memory. */
function addBodies(path: string, shownAs: string, choices: readonly Choice[], builder: MirrorBuilder): void {
  const wanted = new Map(
    choices.flatMap((choice) => choice.parts.map(({ index }) => [index, choice] as const)),
  );
  const joining = new Map<Choice, Uint8Array>();
  const changed = new InputError(`${shownAs} changed while it was read`, "Try again.");
  streamHar(harChunks(path, shownAs), shownAs, (read, index) => {
    const choice = wanted.get(index);
    if (!choice) return;
    wanted.delete(index);
    const { entry, body } = readEntry(read(), index);
    if (keyOf(entry) !== keyOf(choice.response)) throw changed;
    if (!entry.range) return builder.add({ ...choice.response, body });
    const whole = joining.get(choice) ?? new Uint8Array(choice.response.bodyBytes);
    whole.set(body, entry.range.firstByte);
    joining.set(choice, whole);
    if (index !== choice.parts.at(-1)?.index) return;
    builder.add({ ...choice.response, body: whole });
    joining.delete(choice);
  });
  if (wanted.size > 0) throw changed;
}

function noteLosses(entries: readonly Entry[], choices: ReadonlyMap<string, Choice>, notes: Notes): void {
  for (const entry of entries) {
    const chosen = choices.get(keyOf(entry))?.response;
    if (entry.outcome === "notHttp")
      notes.add("Left out, as WebSocket, data: or other URLs that are not HTTP", entry.url);
    else if (entry.outcome === "failed" && !chosen) notes.add("Left out, as the request failed", entry.url);
    else if (chosen === entry && entry.isCached)
      notes.add("Taken from the browser's cache, so the size on the wire may differ", entry.url);
  }
}

/** Without `into` it only checks the file: see `MirrorBuilder`. */
export function importHar(path: string, shownAs: string, into: string | undefined): Mirror {
  const all: Entry[] = [];
  const log = streamHar(harChunks(path, shownAs), shownAs, (read, index) => {
    all.push(readEntry(read(), index).entry);
  });
  const entries = all.filter(({ outcome }) => outcome !== "notHttp");
  const choices = choose(entries);
  const isDated = ({ startedMs }: Entry): boolean => startedMs > 0 && startedMs < YEAR_10000_MS;
  const byTime = entries.every(isDated) ? entries.toSorted((a, b) => a.startedMs - b.startedMs) : entries;
  const notes = new Notes();
  const pages = pagesOf(log, byTime, choices, shownAs, notes);
  noteLosses(all, choices, notes);
  const startedMs = byTime.find(isDated)?.startedMs;
  if (startedMs === undefined) notes.add("No entry has a date, so the clock starts in 1970 for", pages[0]);
  const missing = entries.filter((entry) => entry.outcome !== "failed" && !choices.has(keyOf(entry)));

  const builder = new MirrorBuilder(into);
  try {
    if (into !== undefined) addBodies(path, shownAs, [...choices.values()], builder);
    // A builder that only checks looks at no more than a body's length.
    else
      for (const { response } of choices.values())
        builder.add({ ...response, body: new Uint8Array(response.bodyBytes) });
    return builder.finish({
      source: "har",
      recordedAt: new Date(startedMs ?? 0).toISOString(),
      pages,
      missingBodies: [...new Set(missing.map(({ url }) => url))],
      notes: notes.sentences(),
    });
  } finally {
    builder.discard();
  }
}
