import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../../../harness/errors.js";
import { scratchFolder } from "../../../harness/scratch-folder.fixture.js";
import type { Presentation } from "../presentation.js";
import { readManifest } from "./read.js";

export type Files = Record<string, string | Buffer>;

export const TEMPLATE = '<SegmentTemplate initialization="init" media="$Number$" duration="2"/>';

/** Files of ten bytes each. */
export function filesNamed(...names: (string | number)[]): Files {
  return Object.fromEntries(names.map((name) => [name, "0123456789"]));
}

export function videoSet(inside: string, shared = ""): string {
  return `<AdaptationSet mimeType="video/mp4" codecs="avc1.64001f">${shared}
    <Representation id="v" bandwidth="1000">${inside}</Representation></AdaptationSet>`;
}

export function mpdOf(sets: string = videoSet(TEMPLATE), seconds = 4, top = ""): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<MPD xmlns="urn:mpeg:dash:schema:mpd:2011" type="static" mediaPresentationDuration="PT${seconds}S">${top}
<Period>${sets}</Period></MPD>`;
}

export function read(manifest: string | Buffer, files: Files = filesNamed("init", 1, 2)): Presentation {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries({ ...files, "a.mpd": manifest })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return readManifest(join(folder, "a.mpd"), "a.mpd");
}

export function chunksOf(manifest: string, files?: Files) {
  return read(manifest, files).tracks[0]?.rungs[0]?.chunks ?? [];
}

export function refusalOf(manifest: string | Buffer, files?: Files): string {
  try {
    read(manifest, files);
  } catch (error) {
    if (error instanceof InputError) return [error.message, ...error.hints].join("\n");
    throw error;
  }
  return "accepted";
}
