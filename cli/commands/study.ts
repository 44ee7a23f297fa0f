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
import type { SlurmFlags } from "../cluster-program.js";
import { venueOfFlags } from "../ends.js";
import { startRun } from "../measuring.js";
import { userPath } from "../paths.js";
import type { StudyCommandFlags } from "../study-flags.js";
import { submitStudy, submitSuite } from "../submitting.js";
import { planSuite, startSuite } from "../suite-measuring.js";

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
  flags: StudyCommandFlags & SlurmFlags & { only?: string },
): Promise<void> {
  if (flags.sbatch && flags.slurm === undefined)
    throw new InputError("--sbatch passes options to the jobs of --slurm", "Add --slurm N.");
  const path = studyPath(source);
  const text = studyTextOf(path);
  const overrides = { options: flags, set: flags.set ?? [], folder: userPath(".") };
  const venue = venueOfFlags(flags);
  if (isSuiteText(text)) {
    const suite = suiteFromText(parse(path).name, text, suiteSetting(venue), {
      ...overrides,
      only: flags.only,
    });
    if (flags.slurm !== undefined) return submitSuite(planSuite(suite, venue), flags.slurm, flags);
    return startSuite(suite, flags, venue);
  }
  if (flags.only !== undefined)
    throw new InputError(`--only picks studies of a suite, and ${quoted(source)} is a single study`);
  const study = studyFromText(text, schemasAt(venue), overrides);
  const job = jobOf(study, catalogFor(study.workload, venue));
  if (flags.slurm !== undefined) return submitStudy(job, parse(path).name, flags.slurm, flags);
  await startRun(job, parse(path).name, flags);
}
