import { readdirSync } from "node:fs";
import { packagePath } from "../harness/package-root.js";
import { schemaOfStudy } from "../harness/run/job.js";
import { studyFromFile, studyTextOf } from "../harness/study/from-file.js";
import type { Study } from "../harness/study/study.js";
import type { SuiteSetting } from "../harness/suite/from-file.js";
import type { Venue } from "../harness/trial/venue.js";
import { catalogFor, schemasAt } from "./catalog.js";

/** What `npm start` runs. */
export const FIRST_STUDY = "first-look";

export function builtInStudyNames(): string[] {
  return readdirSync(packagePath("studies")).flatMap((file) => /^(.+)\.yaml$/.exec(file)?.[1] ?? []);
}

export function builtInStudyPath(name: string): string {
  return packagePath("studies", `${name}.yaml`);
}

export function builtInStudy(name: string): Study {
  return studyFromFile(builtInStudyPath(name), schemasAt(), { options: {}, set: [] });
}

/** Without checking the rest, which for a suite would read every trace and site. */
export function builtInTitle(name: string): string {
  const { tree } = studyTextOf(builtInStudyPath(name));
  const title = tree.kind === "mapping" && tree.entries.find(({ key }) => key.text === "title")?.value;
  return title && title.kind === "text" ? title.text : "";
}

export function suiteSetting(venue?: Venue): SuiteSetting {
  return {
    schemas: schemasAt(venue),
    schemaOf: (study) => schemaOfStudy(study, catalogFor(study.workload, venue)),
    builtIn: new Map(builtInStudyNames().map((name) => [name, builtInStudyPath(name)])),
  };
}
