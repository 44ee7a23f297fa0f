import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../errors.js";
import { writeFailure } from "../results/atomic-write.js";
import type { Run } from "../results/run.js";
import type { Contents } from "./contents.js";
import type { OpenRun } from "./redacted-run.js";

/** Lays the files out in a temporary folder called `name`, for as long as `use` takes. */
export async function withStaged<T>(
  name: string,
  files: Contents["files"],
  use: (folder: string) => Promise<T>,
): Promise<T> {
  let parent: string | undefined;
  try {
    try {
      parent = mkdtempSync(join(tmpdir(), "quicgap-bundle-"));
      for (const [path, content] of files) {
        mkdirSync(dirname(join(parent, name, path)), { recursive: true });
        writeFileSync(join(parent, name, path), content);
      }
    } catch (error) {
      throw writeFailure(parent ?? tmpdir(), error);
    }
    return await use(join(parent, name));
  } finally {
    if (parent !== undefined) rmSync(parent, { recursive: true, force: true });
  }
}

function figuresOf({ trials }: Run): unknown {
  return trials.map(({ status, metrics, warnings, bottleneck }) => [
    status,
    // As JSON has them, which knows no negative zero.
    Object.entries(metrics)
      .map(([name, value]) => `${name} ${value}`)
      .sort(),
    warnings.length,
    bottleneck?.cause,
  ]);
}

/** A name that is replaced may also be a word of the evidence, such as a function's in a profile. */
export function requireSameFigures(originals: readonly OpenRun[], copies: readonly OpenRun[]): void {
  const [before, after] = [originals, copies].map((runs) => runs.map(({ run }) => figuresOf(run)));
  if (isDeepStrictEqual(before, after)) return;
  throw new InputError(
    "replacing this machine's paths and names would change the run's figures",
    "Try --evidence none, which keeps the stored ones.",
  );
}
