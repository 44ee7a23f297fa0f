import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { codeOf, InputError, messageOf } from "../../../harness/errors.js";
import { encodingOf, readFailureOf } from "../../../harness/saved-file.js";

export const HAR_LIMIT_BYTES = 2e9;
/** Lower, because Node can unpack synchronously only into memory. */
const UNPACKED_LIMIT_BYTES = 5e8;
const CHUNK_BYTES = 2 ** 20;

function* fileChunks(path: string, shownAs: string): Generator<Buffer> {
  let file: number | undefined;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error(stats.isDirectory() ? "it is a folder" : "it is not a plain file");
    if (stats.size > HAR_LIMIT_BYTES) {
      const size = `${Math.ceil(stats.size / 1e6)} MB`;
      throw new InputError(
        `${shownAs} has ${size}, and the limit for a HAR is ${HAR_LIMIT_BYTES / 1e6} MB`,
        "Export one page load at a time.",
      );
    }
    file = openSync(path, "r");
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const count = readSync(file, chunk);
      if (count === 0) return;
      yield chunk.subarray(0, count);
    }
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`cannot read ${shownAs}: ${readFailureOf(error)}`);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function* unpackedChunks(path: string, shownAs: string): Generator<Buffer> {
  let all: Buffer;
  try {
    all = gunzipSync(readFileSync(path), { maxOutputLength: UNPACKED_LIMIT_BYTES });
  } catch (error) {
    throw codeOf(error) === "ERR_BUFFER_TOO_LARGE"
      ? new InputError(
          `${shownAs} unpacks to over ${UNPACKED_LIMIT_BYTES / 1e6} MB`,
          "Unpack it first, with gunzip.",
        )
      : new InputError(`${shownAs} is a damaged gzip file: ${messageOf(error)}`);
  }
  for (let at = 0; at < all.length; at += CHUNK_BYTES) yield all.subarray(at, at + CHUNK_BYTES);
}

/** The file's text as UTF-8 without a byte-order mark, however it was saved. */
export function* harChunks(path: string, shownAs: string): Generator<Buffer> {
  const [head = Buffer.alloc(0)] = fileChunks(path, shownAs);
  if (head.toString("latin1", 0, 4) === "PK\x03\x04") {
    throw new InputError(`${shownAs} is a ZIP archive`, "Unpack it, and name the .har file inside.");
  }
  const chunks = head[0] === 0x1f && head[1] === 0x8b ? unpackedChunks : fileChunks;
  let decoder: TextDecoder | undefined;
  for (const chunk of chunks(path, shownAs)) {
    const hasMark = decoder === undefined && chunk.toString("hex", 0, 3) === "efbbbf";
    decoder ??= new TextDecoder(encodingOf(chunk));
    if (decoder.encoding === "utf-8") yield chunk.subarray(hasMark ? 3 : 0);
    else yield Buffer.from(decoder.decode(chunk, { stream: true }));
  }
}
