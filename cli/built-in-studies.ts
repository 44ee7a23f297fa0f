import { readdirSync } from "node:fs";
import { packagePath } from "../harness/package-root.js";
import { studyFromFile } from "../harness/study/from-file.js";
import type { Study } from "../harness/study/study.js";
import { schemaOf } from "../harness/trial/catalog.js";
import { catalogs } from "./catalog.js";

/** What `npm start` runs. */
export const FIRST_STUDY = "first-look";

export function builtInStudyNames(): string[] {
  return readdirSync(packagePath("studies")).flatMap((file) => /^(.+)\.yaml$/.exec(file)?.[1] ?? []);
}

export function builtInStudyPath(name: string): string {
  return packagePath("studies", `${name}.yaml`);
}

export function builtInStudy(name: string): Study {
  return studyFromFile(builtInStudyPath(name), catalogs.map(schemaOf), { options: {}, set: [] });
}
