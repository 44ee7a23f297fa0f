import { basename, join } from "node:path";
import { archiveOf, requireFreePath, writeNewFile } from "../harness/bundle/archive.js";
import { contentsOf, type Manifest } from "../harness/bundle/contents.js";
import { manifestLines } from "../harness/bundle/manifest-text.js";
import { redactorFor } from "../harness/bundle/redacted-run.js";
import { type Redact, redactedData } from "../harness/bundle/redaction.js";
import { requireSameFigures, withStaged } from "../harness/bundle/staging.js";
import { RUN_FILES } from "../harness/results/files.js";
import { compactSummary } from "../harness/results/summary-file.js";
import { roughBytes } from "../harness/rough.js";
import { at } from "../harness/study/draft.js";
import { parseBytes } from "../harness/study/units.js";
import { printResult } from "./output.js";
import { shownPath, userPath } from "./paths.js";
import { DEFAULT_EVIDENCE, type ReportFlags } from "./report-program.js";
import { openResults, type Results } from "./stored-results.js";

function budgetOf(text: string): number {
  return /^(none|0[a-z]*)$/i.test(text) ? 0 : at({ where: "--evidence" }, () => parseBytes(text));
}

/** Its summaries and reports are written anew from what it holds, so they can tell no more than that. */
async function bundleOf(
  dir: string,
  results: Results,
  redact: Redact,
  { budgetBytes, compare }: { budgetBytes: number; compare: string | undefined },
): Promise<{ archive: Buffer; manifest: Manifest }> {
  const { files, manifest } = contentsOf(dir, results.runs, budgetBytes, redact);
  const own = Object.entries(results.ownData).map(
    ([name, data]) => [name, `${JSON.stringify(redactedData(data, redact), null, 2)}\n`] as const,
  );
  const archive = await withStaged(nameOf(dir, redact), new Map([...files, ...own]), async (folder) => {
    const copy = openResults(folder, compare);
    requireSameFigures(results.runs, copy.runs);
    await copy.publish();
    for (const run of copy.runs) compactSummary(join(run.dir, RUN_FILES.summary));
    return archiveOf(folder);
  });
  return { archive, manifest };
}

function nameOf(dir: string, redact: Redact): string {
  return redact(basename(dir)) || "run";
}

/** `report --markdown` and `report --bundle`, which change nothing in `dir`. */
export async function share(
  dir: string,
  { markdown, bundle, evidence, compare, json }: ReportFlags,
): Promise<void> {
  const budgetBytes = budgetOf(evidence ?? DEFAULT_EVIDENCE);
  const results = openResults(dir, compare);
  const redact = redactorFor(dir, results.runs);
  const summary = markdown ? results.markdown(redact) : undefined;
  if (bundle !== undefined) {
    const path = userPath(bundle === true ? `${nameOf(dir, redact)}.tar.gz` : bundle);
    requireFreePath(path);
    const { archive, manifest } = await bundleOf(dir, results, redact, { budgetBytes, compare });
    writeNewFile(path, archive);
    const text = [
      ...manifestLines(manifest),
      "",
      `Bundle: ${shownPath(path)} (${roughBytes(archive.length)})`,
    ].join("\n");
    if (markdown) process.stderr.write(`${text}\n`);
    else printResult(json, { bundle: path, bytes: archive.length, ...manifest }, () => text);
  }
  if (summary !== undefined) process.stdout.write(summary);
}
