import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../harness/errors.js";
import { writeAtomically } from "../harness/results/atomic-write.js";
import { readRun } from "../harness/results/folder.js";
import { publish } from "../harness/run/publish.js";
import { remeasure } from "../harness/run/remeasure.js";
import { storedJob } from "../harness/run/stored-job.js";
import { readSuiteHeader, SUITE_FILES, writeSuiteFile } from "../harness/suite/folder.js";
import { suitePage } from "../harness/suite/page.js";
import type {
  MemberSummary,
  StoredSuite,
  SuiteEntry,
  SuiteMember,
  SuiteSummary,
} from "../harness/suite/suite.js";
import { summarizeMember, summarizeSuite } from "../harness/suite/summarize.js";
import { suiteTerminal } from "../harness/suite/terminal.js";
import { catalogOfRun } from "./catalog.js";
import { printResult } from "./output.js";
import { shownPath } from "./paths.js";

/** Its traces and inputs are then those of its own folder, until another member's of the same content are opened. */
export function openMember(suiteDir: string, { name, study }: SuiteEntry): SuiteMember {
  const dir = join(suiteDir, name);
  if (!existsSync(dir)) {
    throw new InputError(
      `the suite lacks its run ${shownPath(dir)}`,
      `Put that folder back, or take its entry out of ${SUITE_FILES.header}.`,
    );
  }
  const run = readRun(dir);
  return { name, study, dir, run, job: storedJob(dir, run.header, catalogOfRun(run.header)) };
}

/** With the metrics as they are stored. */
export function openSuite(dir: string): StoredSuite {
  const header = readSuiteHeader(dir);
  return { dir, header, members: header.studies.map((entry) => openMember(dir, entry)) };
}

/** Writes each run's summary, CSV and report, and then the suite's own. */
export async function publishSuite(suite: StoredSuite): Promise<SuiteSummary> {
  const studies: MemberSummary[] = [];
  for (const member of suite.members)
    studies.push(summarizeMember(member, await publish(member.job, member.dir, member.run)));
  const summary = summarizeSuite(suite, studies);
  writeSuiteFile(suite.dir, "summary", summary);
  writeAtomically(join(suite.dir, SUITE_FILES.report), suitePage(summary));
  return summary;
}

/** With the metrics computed again from the evidence. */
export function remeasuredSuite(dir: string): StoredSuite {
  const suite = openSuite(dir);
  const members = suite.members.map((member) => ({
    ...member,
    run: remeasure(member.run, member.dir, member.job.catalog),
  }));
  return { ...suite, members };
}

export function refreshSuite(dir: string): Promise<SuiteSummary> {
  return publishSuite(remeasuredSuite(dir));
}

export function printSuite(dir: string, summary: SuiteSummary, json: boolean | undefined): void {
  const report = shownPath(join(dir, SUITE_FILES.report));
  printResult(json, { ...summary, runDir: dir }, () => `${suiteTerminal(summary)}\nReport: ${report}`);
}
