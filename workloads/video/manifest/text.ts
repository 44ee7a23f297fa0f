import { closeSync, openSync, readSync, statSync } from "node:fs";
import { codeOf, InputError } from "../../../harness/errors.js";
import { encodingOf, readFailureOf } from "../../../harness/saved-file.js";
import { quoted } from "../../../harness/study/quoted.js";
import { MOST_MANIFEST_BYTES } from "./limits.js";

export const HOW_TO_PACKAGE =
  "To make DASH of a video: ffmpeg -i VIDEO -c copy -f dash manifest.mpd (or use Shaka Packager, MP4Box or Bento4).";

/** Up to `length` bytes: fewer where the file ends. */
export function readPart(path: string, first: number, length: number): Buffer {
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, first));
  } finally {
    closeSync(file);
  }
}

function isMedia(head: Buffer): boolean {
  const isMp4 = /^\0...(ftyp|styp|moov|moof|sidx|mdat)/s.test(head.toString("latin1", 0, 8));
  const isWebm = head.toString("hex", 0, 4) === "1a45dfa3";
  const isTransportStream = [0, 188, 376].every((at) => head[at] === 0x47);
  return isMp4 || isWebm || isTransportStream;
}

function readBytes(path: string): Buffer {
  const stats = statSync(path);
  if (!stats.isFile()) {
    throw new InputError(
      stats.isDirectory() ? "this is a folder" : "this is not a regular file",
      "Name the .mpd file that lies beside the segments.",
    );
  }
  if (isMedia(readPart(path, 0, 512))) {
    throw new InputError("this is a media file, not a DASH manifest", "Name the .mpd file.", HOW_TO_PACKAGE);
  }
  if (stats.size > MOST_MANIFEST_BYTES) {
    throw new InputError(
      `the manifest is larger than ${MOST_MANIFEST_BYTES / 2 ** 20} MiB, which is the limit`,
      "A SegmentTemplate says the same as a long SegmentList in a few lines.",
    );
  }
  return readPart(path, 0, stats.size);
}

/** Editors change the encoding and leave the declaration, so it counts only where UTF-8 does not fit. */
function decode(bytes: Buffer): string {
  const declared = /<\?xml[^>]*encoding\s*=\s*["']([^"']+)/.exec(bytes.toString("latin1", 0, 1024))?.[1];
  const encodings = declared === undefined || /^utf/i.test(declared) ? [] : [declared];
  for (const encoding of [encodingOf(bytes), ...encodings]) {
    try {
      return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {}
  }
  throw new InputError(
    `the manifest is not text in the encoding ${quoted(declared ?? "UTF-8")}`,
    "Name an .mpd file, saved as UTF-8.",
  );
}

export function readManifestText(path: string): string {
  let text: string;
  try {
    text = decode(readBytes(path)).replace(/\r\n?/g, "\n");
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    throw new InputError(`cannot read the manifest: ${readFailureOf(error)}`);
  }
  const start = text.trimStart();
  if (start === "") throw new InputError("the manifest is empty");
  if (start.startsWith("#EXT")) {
    throw new InputError("this is an HLS playlist, and the player plays only DASH", HOW_TO_PACKAGE);
  }
  if (!start.startsWith("<")) {
    throw new InputError(
      `this is not a DASH manifest, which is XML: it begins ${quoted(start.slice(0, 40))}`,
      HOW_TO_PACKAGE,
    );
  }
  return text;
}
