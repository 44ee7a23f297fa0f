import { existsSync, statSync } from "node:fs";
import { parse } from "node:path";
import { InputError } from "../../harness/errors.js";
import { jobOf } from "../../harness/run/job.js";
import { studyFromText, studyTextOf } from "../../harness/study/from-file.js";
import { unknownName } from "../../harness/study/nearest.js";
import { quoted } from "../../harness/study/quoted.js";
import { isSuiteText, suiteFromText } from "../../harness/suite/from-file.js";
import { builtInStudyNames, builtInStudyPath, suiteSetting } from "../built-in-studies.js";
import { catalogFor, schemasAt } from "../catalog.js";
import { venueOfFlags } from "../ends.js";
import { startRun } from "../measuring.js";
import { userPath } from "../paths.js";
import type { StudyCommandFlags } from "../study-flags.js";
import { startSuite } from "../suite-measuring.js";

function studyPath(source: string): string {
  const path = userPath(source);
  const names = builtInStudyNames();
  if (names.includes(source) && !statSync(path, { throwIfNoEntry: false })?.isFile())
    return builtInStudyPath(source);
  if (!existsSync(path) && !/[./]/.test(source)) throw unknownName("study", source, names);
  return path;
}

export async function studyCommand(
  source: string,
  flags: StudyCommandFlags & { only?: string },
): Promise<void> {
  const path = studyPath(source);
  const text = studyTextOf(path);
  const overrides = { options: flags, set: flags.set ?? [], folder: userPath(".") };
  const venue = venueOfFlags(flags);
  if (isSuiteText(text)) {
    const suite = suiteFromText(parse(path).name, text, suiteSetting(venue), {
      ...overrides,
      only: flags.only,
    });
    return startSuite(suite, flags, venue);
  }
  if (flags.only !== undefined)
    throw new InputError(`--only picks studies of a suite, and ${quoted(source)} is a single study`);
  const study = studyFromText(text, schemasAt(venue), overrides);
  await startRun(jobOf(study, catalogFor(study.workload, venue)), parse(path).name, flags);
}
