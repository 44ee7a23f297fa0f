import { type StudyOptions, studyFromFlags } from "../study/from-flags.js";
import { type Catalog, schemaOf } from "../trial/catalog.js";
import { fakeCatalog, fakeClient } from "../trial/plugins.fixture.js";
import { type Job, jobOf } from "./job.js";

/** A trial takes 1 s with `tool` and 4 s with `browser`. */
const twoClients = fakeCatalog({ clients: [fakeClient("tool"), fakeClient("browser", { startMs: 3000 })] });

export function fakeJob(
  factors: Record<string, string>,
  options: StudyOptions = {},
  catalog: Catalog = twoClients,
): Job {
  return jobOf(studyFromFlags(schemaOf(catalog), { factors, set: [], options }), catalog);
}
