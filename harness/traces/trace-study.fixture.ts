import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { linkSourceFactors } from "../lab/link-factor.js";
import { reportSchema } from "../report/report.fixture.js";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { type StudyOptions, studyFromFlags } from "../study/from-flags.js";
import type { Schema, Study } from "../study/study.js";

/** The report's test schema, with the real `link`. */
export const traceSchema: Schema = {
  ...reportSchema,
  factors: reportSchema.factors.flatMap((factor) => (factor.name === "link" ? linkSourceFactors : [factor])),
};

/** A Lumos5G file of ten seconds at one rate. */
export function steadyTrace(rateMbps: number): string {
  return Array.from({ length: 10 }, (_, second) => `${second + 1}\t${rateMbps}\n`).join("");
}

/** A scratch folder that holds these files, by their paths within it. */
export function folderWith(files: Readonly<Record<string, string>>): string {
  const folder = scratchFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export function traceStudy(
  folder: string,
  factors: Record<string, string>,
  options: StudyOptions = {},
): Study {
  return studyFromFlags(traceSchema, { factors, set: [], options, folder });
}

/** A study of the group `walks`, whose traces `t1`, `t2` and so on run at 10, 20 and so on Mbit/s. */
export function groupStudy(
  count: number,
  options: StudyOptions = {},
  factors: Record<string, string> = {},
): Study {
  const files = Array.from({ length: count }, (_, index) => [
    `walks/t${index + 1}`,
    steadyTrace(10 * (index + 1)),
  ]);
  return traceStudy(folderWith(Object.fromEntries(files)), { link: "walks", ...factors }, options);
}
