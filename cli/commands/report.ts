import { InputError } from "../../harness/errors.js";
import { firstFew } from "../../harness/report/prose.js";
import { isSuite, readSuiteHeader } from "../../harness/suite/folder.js";
import { conclude } from "../conclusion.js";
import { shownPath, userPath } from "../paths.js";
import type { ReportFlags } from "../report-program.js";
import { share } from "../sharing.js";
import { openRun } from "../stored-results.js";
import { printSuite, refreshSuite } from "../suites.js";

const MOST_NAMED = 20;

export async function reportCommand(typed: string, flags: ReportFlags): Promise<void> {
  const dir = userPath(typed);
  if (flags.evidence !== undefined && flags.bundle === undefined)
    throw new InputError("--evidence is the budget of a bundle", "Add --bundle.");
  if (flags.compare !== undefined && isSuite(dir)) {
    const names = readSuiteHeader(dir).studies.map(({ name }) => name);
    throw new InputError(
      `--compare needs one run, and ${shownPath(dir)} is a suite`,
      `Name one of its folders: ${firstFew(names, MOST_NAMED)}.`,
    );
  }
  if (flags.markdown || flags.bundle !== undefined) return share(dir, flags);
  if (isSuite(dir)) return printSuite(dir, await refreshSuite(dir), flags.json);
  const { job, run } = openRun(dir, flags.compare);
  await conclude(job, dir, run, flags.json);
}
