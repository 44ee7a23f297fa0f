import type { Lab } from "../lab/lab.js";
import { openLocalLab } from "../lab/local/local-lab.js";
import { openOutsideLab } from "../lab/local/outside-lab.js";
import type { Opening } from "../trial/venue.js";
import { type Job, layersOf } from "./job.js";

export function openLab(job: Job, rest: Pick<Opening, "contentFolder" | "progress" | "stop">): Promise<Lab> {
  const { catalog, plan } = job;
  if (catalog.venue === undefined) return catalog.isOutside ? openOutsideLab() : openLocalLab();
  const cells = plan.cells.map(({ settings }) => settings);
  return catalog.venue.open({ catalog, cells, layers: layersOf(job), ...rest });
}
