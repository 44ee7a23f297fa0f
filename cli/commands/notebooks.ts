import { existsSync } from "node:fs";
import { join } from "node:path";
import { EXIT } from "../../harness/errors.js";
import { preparePython } from "../../harness/notebooks/environment.js";
import { executeNotebooks, NOTEBOOKS_FOLDER, type WrittenNotebook } from "../../harness/notebooks/execute.js";
import { serveJupyterLab } from "../../harness/notebooks/jupyter-lab.js";
import { summaryState } from "../../harness/notebooks/staleness.js";
import { requireWritable } from "../../harness/results/atomic-write.js";
import { readRun } from "../../harness/results/folder.js";
import { publish } from "../../harness/run/publish.js";
import { remeasure } from "../../harness/run/remeasure.js";
import { storedJob } from "../../harness/run/stored-job.js";
import { isSuite } from "../../harness/suite/folder.js";
import { catalogOfRun } from "../catalog.js";
import { watchForInterruption } from "../interruption.js";
import type { NotebooksFlags } from "../notebooks-program.js";
import { columns, printResult } from "../output.js";
import { shownPath, userPath } from "../paths.js";
import { openSuite, refreshSuite } from "../suites.js";
import { terminalProgress } from "../terminal-progress.js";

const REFRESHING = "summary.json is missing or about other trials; writing it anew";

/** A current summary is left alone, so that a run under version control stays as it is. */
async function refreshRunIfStale(runDir: string): Promise<void> {
  const run = readRun(runDir);
  const { isCurrent, compare } = summaryState(runDir, run.trials);
  if (isCurrent) return;
  terminalProgress.say(REFRESHING);
  const job = storedJob(runDir, run.header, catalogOfRun(run.header), compare);
  await publish(job, runDir, remeasure(run, runDir, job.catalog));
}

async function refreshSuiteIfStale(dir: string): Promise<void> {
  const { members } = openSuite(dir);
  const trials = members.flatMap(({ run }) => run.trials);
  const states = [summaryState(dir, trials), ...members.map(({ dir, run }) => summaryState(dir, run.trials))];
  if (states.every(({ isCurrent }) => isCurrent)) return;
  terminalProgress.say(REFRESHING);
  await refreshSuite(dir);
}

function describe(notebooksDir: string, notebooks: readonly WrittenNotebook[]): string {
  const rows = notebooks.map(({ html, figures, error }) => [
    html,
    error === null ? `${figures.length} ${figures.length === 1 ? "figure" : "figures"}` : `failed: ${error}`,
  ]);
  const kept = notebooks
    .filter(({ kept }) => kept.length > 0)
    .map(({ kept, notebook }) => `Kept your edited ${kept.join(", ")}; the fresh copy is ${notebook}.`);
  return [columns(rows), ...kept, `\nNotebooks: ${shownPath(join(notebooksDir, "index.html"))}`].join("\n");
}

export async function notebooksCommand(dir: string, { open, json }: NotebooksFlags): Promise<void> {
  const runDir = userPath(dir);
  await (isSuite(runDir) ? refreshSuiteIfStale(runDir) : refreshRunIfStale(runDir));
  const notebooksDir = join(runDir, NOTEBOOKS_FOLDER);
  requireWritable(existsSync(notebooksDir) ? notebooksDir : runDir);
  const signal = watchForInterruption();
  const python = await preparePython(terminalProgress, signal);
  const notebooks = await executeNotebooks(python, runDir, terminalProgress, signal);
  printResult(json, { runDir, notebooksDir, python: python.program, notebooks }, () =>
    describe(notebooksDir, notebooks),
  );
  if (notebooks.some(({ error }) => error !== null)) process.exitCode = EXIT.trialFailed;
  if (!open) return;
  terminalProgress.say("starting JupyterLab");
  const [first] = notebooks;
  await serveJupyterLab(
    python,
    notebooksDir,
    first?.kept[0] ?? first?.notebook ?? "",
    terminalProgress,
    signal,
  );
}
