import { type OpenRun, redactedRun } from "../harness/bundle/redacted-run.js";
import { type Redact, redactedData } from "../harness/bundle/redaction.js";
import { renderMarkdown } from "../harness/report/markdown.js";
import { readRun } from "../harness/results/folder.js";
import { publish } from "../harness/run/publish.js";
import { remeasure } from "../harness/run/remeasure.js";
import { storedJob } from "../harness/run/stored-job.js";
import { summarize } from "../harness/stats/summarize.js";
import { isSuite, readCalibration, SUITE_FILES } from "../harness/suite/folder.js";
import { suiteMarkdown } from "../harness/suite/markdown.js";
import { summarizeMember, summarizeSuite } from "../harness/suite/summarize.js";
import { catalogOfRun } from "./catalog.js";
import { publishSuite, remeasuredSuite } from "./suites.js";

/** A run or a suite, with its metrics recomputed. Opening it writes nothing. */
export interface Results {
  readonly runs: readonly OpenRun[];
  /** What it holds beside its runs, as data by the name of its JSON file. */
  readonly ownData: Readonly<Record<string, unknown>>;
  /** Writes its summaries and reports. */
  publish(): Promise<unknown>;
  markdown(redact: Redact): string;
}

export function openRun(dir: string, compare?: string): OpenRun {
  const run = readRun(dir);
  const job = storedJob(dir, run.header, catalogOfRun(run.header), compare);
  return { name: "", dir, job, run: remeasure(run, dir, job.catalog) };
}

/** Before any text is shortened, which could leave half of a path that is no longer found. */
function redacted<T extends OpenRun>(open: T, redact: Redact) {
  const run = redactedRun(open.run, redact);
  const job = storedJob(open.dir, run.header, open.job.catalog, open.job.study.compare);
  return { ...open, run, job, summary: summarize(run, job.plan, job.schema) };
}

function runResults(dir: string, compare: string | undefined): Results {
  const open = openRun(dir, compare);
  return {
    runs: [open],
    ownData: {},
    publish: () => publish(open.job, dir, open.run),
    markdown(redact) {
      const { run, summary, job } = redacted(open, redact);
      return renderMarkdown(run, summary, job.schema);
    },
  };
}

function suiteResults(dir: string): Results {
  const stored = remeasuredSuite(dir);
  const { members } = stored;
  const calibration = readCalibration(dir);
  return {
    runs: members,
    ownData: {
      [SUITE_FILES.header]: stored.header,
      ...(calibration.length > 0 && { [SUITE_FILES.calibration]: calibration }),
    },
    publish: () => publishSuite(stored),
    markdown(redact) {
      const studies = members.map((member) => {
        const { summary, ...rest } = redacted(member, redact);
        return summarizeMember(rest, summary);
      });
      return suiteMarkdown(redactedData(summarizeSuite(stored, studies), redact));
    },
  };
}

export function openResults(dir: string, compare?: string): Results {
  return isSuite(dir) ? suiteResults(dir) : runResults(dir, compare);
}
