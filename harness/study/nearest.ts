import { distance } from "fastest-levenshtein";
import { InputError } from "../errors.js";
import { quoted } from "./quoted.js";

/** The candidate that the text is most likely a slip for, if any is close. */
export function nearest(text: string, candidates: readonly string[]): string | undefined {
  const typed = text.normalize("NFKC").toLowerCase();
  let best: string | undefined;
  let bestEdits = Number.POSITIVE_INFINITY;
  for (const candidate of candidates) {
    const known = candidate.toLowerCase();
    const edits = distance(typed, known);
    const isClose = edits <= Math.max(2, known.length * 0.4) && edits < Math.max(typed.length, known.length);
    const isPart = typed.length >= 3 && known.length >= 3 && (known.includes(typed) || typed.includes(known));
    if ((isClose || isPart) && edits < bestEdits) [best, bestEdits] = [candidate, edits];
  }
  return best;
}

/** The error for a word that is not in a list: `unknown client "crul"`, with the nearest and the list. */
export function unknownName(kind: string, text: string, known: readonly string[]): InputError {
  const guess = nearest(text, known);
  return new InputError(
    `unknown ${kind} ${quoted(text)}`,
    ...(guess === undefined ? [] : [`Did you mean ${quoted(guess)}?`]),
    `Choose from: ${known.join(", ")}.`,
  );
}
