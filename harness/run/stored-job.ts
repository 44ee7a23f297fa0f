import type { RunHeader } from "../results/run.js";
import { expandCells } from "../study/cells.js";
import { cellKey } from "../study/plan.js";
import { planStudy } from "../study/planning.js";
import { type Catalog, catalogOf } from "../trial/catalog.js";
import { openInputLinks } from "./input-links.js";
import { type Job, schemaOfStudy } from "./job.js";
import { openTraceCopies } from "./trace-copies.js";

/** Whether a cell can be run may depend on its trace, and a run has to open without its traces. */
export function unsupportedSettings({ study, schema }: Job): NonNullable<RunHeader["unsupported"]> {
  return expandCells(study.factors, schema).flatMap(({ cell: { settings } }) => {
    const reason = schema.unsupported(settings);
    return reason === undefined ? [] : [{ settings, reason }];
  });
}

/** The job of a run that has begun, with the cells that it began with and the files of its own folder. */
export function storedJob(
  runDir: string,
  header: RunHeader,
  catalog: Catalog,
  compare = header.study.compare,
): Job {
  openTraceCopies(runDir, header);
  const study = { ...header.study, compare };
  const reasons = new Map(header.unsupported?.map(({ settings, reason }) => [cellKey(settings), reason]));
  const schema: Job["schema"] = {
    ...schemaOfStudy(study, catalog),
    ...(header.unsupported && { unsupported: (settings) => reasons.get(cellKey(settings)) }),
  };
  openInputLinks(runDir, header, schema);
  const plan = planStudy(study, schema);
  return {
    study,
    catalog: catalogOf(study, catalog),
    schema,
    plan,
    ...(header.share && { share: header.share }),
  };
}
