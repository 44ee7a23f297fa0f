import type { Progress } from "../progress.js";
import { withRoles } from "../report/roles.js";
import { evidencePath } from "../results/evidence.js";
import { openTrialLog } from "../results/folder.js";
import type { Trial } from "../results/trial.js";
import { describeLevels, namingFactors } from "../study/naming.js";
import type { PlannedTrial } from "../study/plan.js";
import { runTrial, type Stage } from "../trial/run-trial.js";
import type { Job } from "./job.js";
import { TimeLeft } from "./time-left.js";

/** Sees the finished trials, and says what to run next: an empty block ends the run. */
export type Planner = (finished: readonly Trial[]) => {
  block: readonly PlannedTrial[];
  pendingCount: number;
};

export interface Execution {
  readonly job: Job;
  readonly stage: Stage;
  readonly runDir: string;
  readonly finished: readonly Trial[];
  /** Added to every trial that is run now. */
  readonly warnings: readonly string[];
  /** Likewise, in a run that lists its machines. */
  readonly machine?: string;
}

/** Runs blocks until the planner has none. Each trial is on disk, evidence first, before the next begins. */
export async function runBlocks(
  execution: Execution,
  planner: Planner,
  progress: Progress,
  stop: AbortSignal,
): Promise<void> {
  const { job, stage, runDir, machine } = execution;
  const finished = [...execution.finished];
  const varying = namingFactors(job.plan.cells, job.study, job.schema);
  const timeLeft = new TimeLeft(job);
  for (const trial of finished) timeLeft.learn(trial);
  using counter = progress.count();
  const log = openTrialLog(runDir);
  try {
    for (let next = planner(finished); next.block.length > 0; next = planner(finished)) {
      const total = finished.length + next.pendingCount;
      for (const [index, planned] of next.block.entries()) {
        stop.throwIfAborted();
        const levels = describeLevels(
          job.schema,
          withRoles(job.schema, planned.cell.factors, varying),
          varying,
        );
        const turn = planned.purpose === "measure" ? `round ${planned.round}` : `${planned.purpose} trial`;
        const doing = `${turn}${levels === "" ? "" : `: ${levels}`}`;
        const leftMs = timeLeft.ofMs(next.block.slice(index), next.pendingCount - next.block.length);
        counter.update({ done: finished.length, total, leftMs, doing });

        const result = await runTrial(stage, planned, stop);
        // A scheduler signals all of a job's processes at once, and a server that it ended is no failure.
        if (result.trial.status !== "ok") stop.throwIfAborted();
        const warnings = [...result.trial.warnings, ...execution.warnings];
        const trial = { ...result.trial, warnings, ...(machine && { machine }) };
        result.evidence.store(runDir, trial.id);
        log.append(trial);
        finished.push(trial);
        timeLeft.learn(trial);
        if (trial.error !== null) {
          const kind = trial.status === "unsupported" ? trial.status : "error";
          progress.say(`${kind}: ${trial.error} (${doing})\n  See ${evidencePath(runDir, trial.id)}`);
        }
      }
    }
  } finally {
    log.close();
  }
}
