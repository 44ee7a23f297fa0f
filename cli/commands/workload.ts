import { jobOf } from "../../harness/run/job.js";
import { studyFromFlags } from "../../harness/study/from-flags.js";
import { type Catalog, schemaOf } from "../../harness/trial/catalog.js";
import { heldAt } from "../../harness/trial/venue.js";
import { venueOfFlags } from "../ends.js";
import { startRun } from "../measuring.js";
import { userPath } from "../paths.js";
import type { StudyCommandFlags } from "../study-flags.js";

export async function workloadCommand(
  declared: Catalog,
  factors: Record<string, string>,
  flags: StudyCommandFlags,
): Promise<void> {
  const catalog = heldAt(declared, venueOfFlags(flags));
  const study = studyFromFlags(schemaOf(catalog), {
    factors,
    set: flags.set ?? [],
    options: flags,
    folder: userPath("."),
  });
  await startRun(jobOf(study, catalog), study.workload, flags);
}
