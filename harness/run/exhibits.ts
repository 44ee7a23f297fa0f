import { type ExhibitReader, type Extras, extrasOf } from "../report/extra-blocks.js";
import type { Markup } from "../report/markup.js";
import { paragraphs } from "../report/plain-text.js";
import { extrasMarkup, MOST_REPORT_EXTRAS } from "../report/sections/extras.js";
import { extraBlocks, MOST_TERMINAL_EXTRAS } from "../report/terminal-extras.js";
import { Titles } from "../report/titles.js";
import { storedEvidence } from "../results/evidence.js";
import type { Run } from "../results/run.js";
import type { Exhibit } from "../study/exhibit.js";
import { attempt } from "../trial/evidence-gaps.js";
import { type Job, probesFor } from "./job.js";

export function exhibitReader({ catalog }: Job, runDir: string): ExhibitReader {
  return ({ id, purpose, metrics }) =>
    probesFor(catalog, purpose).flatMap((probe): Exhibit[] => {
      const { result, isWhole } = attempt(storedEvidence(runDir, id), (evidence) => {
        const span = catalog.workload.read(evidence)?.span;
        return span && probe.exhibits?.(evidence, span);
      });
      return (isWhole ? result : probe.storedExhibits?.(metrics)) ?? [];
    });
}

/** What a run's extra trials show, as plain data. `limit` is of the blocks for each purpose. */
export function extrasOfRun(job: Job, runDir: string, run: Run, limit = Number.POSITIVE_INFINITY): Extras {
  const { study, plan, schema } = job;
  return extrasOf(
    { run, plan, schema, titles: new Titles(study, schema) },
    exhibitReader(job, runDir),
    limit,
  );
}

/** As the terminal has it, ending in a newline. Empty where there is no extra trial. */
export function extrasText(job: Job, runDir: string, run: Run): string {
  const extras = extrasOfRun(job, runDir, run, MOST_TERMINAL_EXTRAS);
  return extras.blocks.length === 0 ? "" : paragraphs(extraBlocks(extras));
}

/** As the report has it, for a page with the report's stylesheet. False where there is no extra trial. */
export function extrasHtml(job: Job, runDir: string, run: Run): Markup | false {
  return extrasMarkup(extrasOfRun(job, runDir, run, MOST_REPORT_EXTRAS));
}
