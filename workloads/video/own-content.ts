import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Factor } from "../../harness/study/factor.js";
import { inputFactor, inputNameOf, inputPathOf } from "../../harness/study/input-factor.js";
import { linkOrCopy } from "../../harness/trial/content-files.js";
import { readManifest } from "./manifest/read.js";
import type { Presentation } from "./presentation.js";

export const manifestFactor: Factor<string> = inputFactor({
  name: "manifest",
  help: "your own DASH video in place of the ladder: an MPD with its segments beside it",
  defaults: [],
  noun: "manifest",
  inspect: (path, shownAs) => JSON.stringify([...readManifest(path, shownAs).fileBytes]),
});

interface OwnContent {
  readonly folder: string;
  readonly presentation: Presentation;
}

const known = new Map<string, OwnContent>();

/** For a level of `manifest`. */
export function ownContent(level: string): OwnContent {
  const path = inputPathOf(level) ?? level;
  const content = known.get(level) ?? {
    folder: dirname(path),
    presentation: readManifest(path, inputNameOf(level)),
  };
  known.set(level, content);
  return content;
}

/** Puts the files where the server sees them and nothing else of the user's. */
export function publishOwn(level: string, paths: readonly string[], folder: string, name: string): void {
  const own = ownContent(level);
  linkOrCopy(own.folder, folder, paths);
  writeFileSync(join(folder, name), own.presentation.manifestText, { flag: "wx" });
}
