import type { Trial } from "../results/trial.js";
import { cellKey, type PlannedTrial } from "../study/plan.js";
import { sum } from "../trial/reading.js";
import { EXTRA_TRIAL_MS, estimateTrialMs } from "./estimate.js";
import type { Job } from "./job.js";

/** Learns how long each cell's trials take, and goes by the estimate until one has run. */
export class TimeLeft {
  private readonly cells = new Map<string, { meanMs: number; count: number }>();

  constructor(job: Job) {
    for (const cell of job.plan.cells)
      this.cells.set(cellKey(cell.factors), { meanMs: estimateTrialMs(job, cell), count: 0 });
  }

  learn(trial: Trial): void {
    const cell = this.cells.get(cellKey(trial.factors));
    if (cell === undefined || trial.purpose !== "measure") return;
    cell.count++;
    cell.meanMs += (trial.elapsedMs - cell.meanMs) / cell.count;
  }

  /** The rest of this block, and `laterCount` trials of later ones. */
  ofMs(block: readonly PlannedTrial[], laterCount: number): number {
    const roundMs = sum([...this.cells.values()].map(({ meanMs }) => meanMs));
    const blockMs = sum(block.map(({ cell }) => this.cells.get(cellKey(cell.factors))?.meanMs ?? 0));
    const extraMs = block.filter(({ purpose }) => purpose !== "measure").length * EXTRA_TRIAL_MS;
    return blockMs + extraMs + (laterCount * roundMs) / this.cells.size;
  }
}
