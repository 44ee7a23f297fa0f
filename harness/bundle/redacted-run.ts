import type { Run } from "../results/run.js";
import type { Trial } from "../results/trial.js";
import type { Job } from "../run/job.js";
import type { Share } from "../shards/shard.js";
import { cellKey } from "../study/plan.js";
import { trialId } from "../study/rounds.js";
import { identityOf } from "./identity.js";
import { type Redact, redactedData, redactorOf } from "./redaction.js";

/** A run with its metrics recomputed, and where it lies. */
export interface OpenRun {
  /** Its folder within a suite. Empty for a run on its own. */
  readonly name: string;
  readonly dir: string;
  readonly job: Job;
  readonly run: Run;
}

/** A user called "rb" or a host called "video" must not turn a study into one that cannot be read. */
function vocabularyOf({ job: { study, catalog, schema } }: OpenRun): string[] {
  const factors = Object.entries(study.factors).flatMap(([key, levels]) => [
    key,
    ...levels.flatMap((level) => (typeof level === "string" ? level : Object.entries(level.sets).flat())),
  ]);
  const declared = [catalog.workload, ...catalog.clients, ...catalog.servers, ...schema.factors];
  return [...factors, ...declared.map(({ name }) => name)];
}

export function redactorFor(dir: string, runs: readonly OpenRun[]): Redact {
  const headers = runs.map(({ dir, run }) => ({ dir, header: run.header }));
  return redactorOf(identityOf(dir, headers), runs.flatMap(vocabularyOf));
}

/** A level may hold a path, and a trial's id follows from its levels. */
export function redactedTrial(trial: Trial, redact: Redact): Trial {
  const redacted = redactedData(trial, redact);
  const isSameCell = cellKey(redacted.factors) === cellKey(trial.factors);
  return { ...redacted, id: isSameCell ? trial.id : trialId(redacted, trial.round, trial.purpose) };
}

export function redactedRun({ header, trials }: Run, redact: Redact): Run {
  const redacted = trials.map((trial) => redactedTrial(trial, redact));
  const ids = new Map(trials.map(({ id }, index) => [id, redacted[index]?.id]));
  const renamed = (share: Share): Share => ({
    ...share,
    trials: share.trials.map((id) => ids.get(id) ?? id),
  });
  return {
    header: {
      ...redactedData(header, redact),
      ...(header.share && { share: renamed(header.share) }),
      ...(header.merged && { merged: header.merged.map(renamed) }),
    },
    trials: redacted,
  };
}
