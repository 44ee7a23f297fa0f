import { terminalProgress } from "../cli/terminal-progress.js";
import { openLocalLab } from "../harness/lab/local/local-lab.js";
import { claimMachine } from "../harness/machine/prepare.js";
import type { Trial } from "../harness/results/trial.js";
import { jobOf } from "../harness/run/job.js";
import type { Cell } from "../harness/study/factor.js";
import { studyFromFlags } from "../harness/study/from-flags.js";
import { type Catalog, schemaOf } from "../harness/trial/catalog.js";
import { runTrial } from "../harness/trial/run-trial.js";

/** One trial that has to succeed, with the plug-ins of any catalog. */
export type Measure = (catalog: Catalog, cell: Cell) => Promise<Trial & { goodputMbps: number }>;

/** Lends the cells of some flags and a lab to run them in, for benchmarks that change a plug-in. */
export async function withCells<T>(
  catalog: Catalog,
  factors: Record<string, string>,
  contentFolder: string,
  work: (cells: readonly Cell[], measure: Measure) => Promise<T>,
): Promise<T> {
  const { signal } = new AbortController();
  const { cells } = jobOf(studyFromFlags(schemaOf(catalog), { factors, set: [], options: {} }), catalog).plan;
  using _machine = await claimMachine(terminalProgress, signal);
  await catalog.workload.makeContent(
    cells.map(({ settings }) => settings),
    contentFolder,
    terminalProgress,
    signal,
  );
  await using lab = await openLocalLab();
  return await work(cells, async (plugins, cell) => {
    const planned = { id: "bench", cell, round: 1, purpose: "measure" };
    const { trial } = await runTrial({ catalog: plugins, lab, contentFolder, seed: 1 }, planned, signal);
    const { goodputMbps } = trial.metrics;
    if (goodputMbps === undefined) throw new Error(trial.error ?? "no goodput");
    return { ...trial, goodputMbps };
  });
}
