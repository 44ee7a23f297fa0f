import { existsSync, statSync } from "node:fs";
import { parse } from "node:path";
import { jobOf } from "../../harness/run/job.js";
import { studyFromFile } from "../../harness/study/from-file.js";
import { unknownName } from "../../harness/study/nearest.js";
import { schemaOf } from "../../harness/trial/catalog.js";
import { builtInStudyNames, builtInStudyPath } from "../built-in-studies.js";
import { catalogFor, catalogs } from "../catalog.js";
import { startRun } from "../measuring.js";
import { userPath } from "../paths.js";
import type { StudyCommandFlags } from "../study-flags.js";

function studyPath(source: string): string {
  const path = userPath(source);
  const names = builtInStudyNames();
  if (names.includes(source) && !statSync(path, { throwIfNoEntry: false })?.isFile())
    return builtInStudyPath(source);
  if (!existsSync(path) && !/[./]/.test(source)) throw unknownName("study", source, names);
  return path;
}

export async function studyCommand(source: string, flags: StudyCommandFlags): Promise<void> {
  const path = studyPath(source);
  const study = studyFromFile(path, catalogs.map(schemaOf), {
    options: flags,
    set: flags.set ?? [],
    folder: userPath("."),
  });
  await startRun(jobOf(study, catalogFor(study.workload)), parse(path).name, flags);
}
