import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, InputError, MachineError } from "../harness/errors.js";
import { requireLastingPlace } from "../harness/machine/lasting-place.js";
import { causeOf } from "../harness/results/write-cause.js";
import { quoted } from "../harness/study/quoted.js";
import { shownPath } from "./paths.js";

/** Writes the file that `--out` names, and the folders above it. */
export function writeOutFile(path: string, text: string): void {
  requireLastingPlace(path);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (error) {
    const Failure = codeOf(error) === "ENOSPC" ? MachineError : InputError;
    throw new Failure(
      `cannot write ${quoted(shownPath(path))}: ${causeOf(error)}`,
      "Name another file with --out.",
    );
  }
}
