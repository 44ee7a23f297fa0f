import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../errors.js";
import { writeAtomically } from "../results/atomic-write.js";
import { RUN_FILES, SUITE_HEADER } from "../results/files.js";
import { readIfPresent } from "../results/folder.js";
import { checked, parseJson, parseVersioned, shardShape } from "../results/format.js";
import { findingsShape } from "../scorecard/findings.js";
import type { SuiteHeader } from "./suite.js";

/** What a suite's folder holds beside its runs. */
export const SUITE_FILES = {
  header: SUITE_HEADER,
  calibration: "calibration.json",
  summary: RUN_FILES.summary,
  report: RUN_FILES.report,
} as const;

/** A study's name is a folder's, and suites are passed around. */
export const ENTRY_NAME = /^[\p{L}\d][\p{L}\p{M}\d ._-]{0,59}$/u;

export const suiteHeaderShape: z.ZodType<SuiteHeader> = z.looseObject({
  formatVersion: z.int().positive(),
  name: z.string(),
  title: z.string(),
  startedAt: z.string(),
  studies: z
    .array(z.looseObject({ name: z.string().regex(ENTRY_NAME, "not a plain name"), study: z.string() }))
    .min(1),
  calibrate: z.looseObject({ link: z.string(), rounds: z.int().positive() }).optional(),
  findings: findingsShape.optional(),
  shard: shardShape.optional(),
});

const calibration = z.array(
  z.looseObject({
    round: z.int().positive(),
    transport: z.string(),
    goodputMbps: z.number(),
    warnings: z.array(z.string()),
  }),
);
export type CalibrationTest = z.infer<typeof calibration>[number];

export function isSuite(dir: string): boolean {
  return existsSync(join(dir, SUITE_FILES.header));
}

function textAt(path: string): string | undefined {
  const bytes = readIfPresent(path);
  return bytes && new TextDecoder().decode(bytes);
}

export function readSuiteHeader(dir: string): SuiteHeader {
  const path = join(dir, SUITE_FILES.header);
  const text = textAt(path);
  if (text === undefined) throw new InputError(`"${dir}" is not a suite: it has no ${SUITE_FILES.header}`);
  return parseVersioned(suiteHeaderShape, text, path);
}

export function readCalibration(dir: string): CalibrationTest[] {
  const path = join(dir, SUITE_FILES.calibration);
  const hint = "Delete the file, and `quicgap resume` measures it again.";
  return checked(calibration, parseJson(textAt(path) ?? "[]", path, hint), path, hint);
}

export function writeSuiteFile(
  dir: string,
  file: "header" | "calibration" | "summary",
  value: unknown,
): void {
  writeAtomically(join(dir, SUITE_FILES[file]), `${JSON.stringify(value, null, 2)}\n`);
}
