import { isUtf8 } from "node:buffer";
import { InputError, messageOf } from "../../../harness/errors.js";
import { shortened } from "../mirror/notes.js";

/** V8's longest string has 536 million characters. */
const PIECE_LIMIT_BYTES = 5e8;
const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [34, 92, 91, 93, 123, 125];
/** Inside the file's object, `log` and `entries`. */
const ENTRY_DEPTH = 3;
const STAND_IN = Buffer.from("{}");
const EXPORT_AGAIN = "Export it again, and wait until the file is written.";

export type Json = Readonly<Record<string, unknown>>;

/** Exporters leave out or mistype any part of a HAR. */
export function objectOf(value: unknown): Json {
  return typeof value === "object" && value !== null ? (value as Json) : {};
}

export function listOf(value: unknown): Json[] {
  return Array.isArray(value) ? value.map(objectOf) : [];
}

function parse(bytes: Buffer, shownAs: string, where: string): Json {
  if (!isUtf8(bytes)) {
    throw new InputError(`${shownAs} is not UTF-8 text, ${where}`, "Save it as UTF-8, or export it again.");
  }
  try {
    return objectOf(JSON.parse(bytes.toString()));
  } catch (error) {
    // A position would count from the start of the piece, not of the file.
    const seen = messageOf(error).replace(/( in JSON)? at position.*/s, "");
    throw new InputError(`${shownAs} is not valid JSON, ${where}`, shortened(seen), EXPORT_AGAIN);
  }
}

function notHar(shownAs: string, seen: string): InputError {
  return new InputError(
    `${shownAs} is not a HAR`,
    seen,
    'A HAR is JSON of the form {"log": {"entries": [...]}}.',
  );
}

/** Finds the brackets that lie outside strings, across chunks. */
class Brackets {
  #inString = false;
  #isEscaped = false;

  next(chunk: Buffer, from: number): number {
    let inString = this.#inString;
    let at = this.#isEscaped ? from + 1 : from;
    for (; at < chunk.length; at++) {
      const byte = chunk[at];
      if (byte === QUOTE) inString = !inString;
      else if (inString) at += byte === BACKSLASH ? 1 : 0;
      else if (byte === OPEN_LIST || byte === CLOSE_LIST || byte === OPEN_OBJECT || byte === CLOSE_OBJECT)
        break;
    }
    this.#inString = inString;
    this.#isEscaped = at > chunk.length;
    return at < chunk.length ? at : -1;
  }
}

class Piece {
  #parts: Buffer[] = [];
  bytes = 0;

  /** Copies, or a few bytes would keep a whole chunk alive. */
  add(part: Buffer): void {
    this.#parts.push(Buffer.from(part));
    this.bytes += part.length;
  }

  take(): Buffer {
    const whole = Buffer.concat(this.#parts);
    this.#parts = [];
    this.bytes = 0;
    return whole;
  }
}

/**
 * Hands over each entry, and returns `log` without their content. The text is only cut at brackets here:
 * JSON.parse checks every piece, and is much faster on long strings than a tokenizer in JavaScript.
 */
export function streamHar(
  chunks: Iterable<Buffer>,
  shownAs: string,
  onEntry: (read: () => Json, index: number) => void,
): Json {
  const [brackets, frame, entry] = [new Brackets(), new Piece(), new Piece()];
  let [depth, count] = [0, 0];
  let [hasStarted, inEntries, inEntry] = [false, false, false];
  let sinceBracket = "";
  for (const chunk of chunks) {
    if (!hasStarted) {
      const start = chunk.toString().trimStart();
      hasStarted = start !== "";
      if (hasStarted && start[0] !== "{") throw notHar(shownAs, `It starts with: ${shortened(start)}`);
    }
    let kept = 0;
    const keepUpTo = (end: number): void => {
      const part = chunk.subarray(kept, end);
      (inEntry ? entry : frame).add(part);
      if (!inEntry) sinceBracket = (sinceBracket + part.toString("latin1")).slice(-200);
      kept = end;
    };
    for (let at = brackets.next(chunk, 0); at >= 0; at = brackets.next(chunk, at + 1)) {
      const opens = chunk[at] === OPEN_LIST || chunk[at] === OPEN_OBJECT;
      if (!opens) depth -= 1;
      if (depth === ENTRY_DEPTH - 1) {
        keepUpTo(at);
        inEntries = chunk[at] === OPEN_LIST && /"entries"\s*:\s*$/.test(sinceBracket);
      } else if (depth === ENTRY_DEPTH && inEntries) {
        keepUpTo(opens ? at : at + 1);
        inEntry = opens;
        if (!opens) {
          const [bytes, index] = [entry.take(), count++];
          frame.add(STAND_IN);
          onEntry(() => parse(bytes, shownAs, `in entry ${index + 1}`), index);
        }
      }
      if (opens) depth += 1;
    }
    keepUpTo(chunk.length);
    if (Math.max(entry.bytes, frame.bytes) > PIECE_LIMIT_BYTES) {
      throw new InputError(
        `${shownAs} has a part of over ${PIECE_LIMIT_BYTES / 1e6} MB, the limit for one entry`,
      );
    }
  }
  if (!hasStarted) throw new InputError(`${shownAs} is empty`, EXPORT_AGAIN);
  if (depth > 0) {
    throw new InputError(
      `${shownAs} is cut off or broken: its JSON does not end (whole entries: ${count})`,
      EXPORT_AGAIN,
    );
  }
  const log = objectOf(parse(frame.take(), shownAs, "outside its entries").log);
  if (!Array.isArray(log.entries)) throw notHar(shownAs, "It is JSON, but has no list at log.entries.");
  if (log.entries.length !== count) throw notHar(shownAs, "Its entries are not one list of objects.");
  return log;
}
