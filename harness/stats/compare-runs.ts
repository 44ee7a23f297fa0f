import { InputError } from "../errors.js";
import type { Run } from "../results/run.js";
import type { Levels } from "../study/factor.js";
import { describeLevels } from "../study/naming.js";
import { cellKey } from "../study/plan.js";
import type { Schema } from "../study/study.js";
import { type Contest, judge } from "./comparison.js";
import { alphaOf, unpairedEffect } from "./effect.js";
import { countFailed, Observations, type Rounds, sampleOf } from "./observations.js";
import { runDifferences } from "./run-differences.js";
import type { Comparison } from "./summary.js";

/** Two runs side by side. */
export interface RunComparison {
  readonly workload: string;
  /** For each cell that both have. `n` is the smaller side's count. */
  readonly comparisons: Comparison[];
  readonly onlyInBaseline: Levels[];
  readonly onlyInCandidate: Levels[];
  /** In the machine and the programs. */
  readonly differences: { what: string; baseline: string; candidate: string }[];
}

/** Unpaired, since two runs share no round. The margin and the metric list are the candidate's. */
export function compareRuns(baseline: Run, candidate: Run, schema: Schema): RunComparison {
  const { study } = candidate.header;
  if (baseline.header.study.workload !== study.workload) {
    throw new InputError(
      `the runs measure different workloads: "${baseline.header.study.workload}" and "${study.workload}"`,
      "Compare two runs of the same workload.",
    );
  }
  const before = new Observations(baseline.trials);
  const after = new Observations(candidate.trials);
  const baselineCells = inStudyOrder(before.cells(), baseline);
  const candidateCells = inStudyOrder(after.cells(), candidate);
  const common = baselineCells.filter((cell) => after.of(cell).size > 0);
  if (common.length === 0) {
    const example = ([cell]: Levels[]): string => (cell ? describeLevels(schema, cell) : "no finished trial");
    throw new InputError(
      "the runs have no cell in common",
      `The baseline starts with: ${example(baselineCells)}.`,
      `The candidate starts with: ${example(candidateCells)}.`,
      "Runs are compared at equal levels of every factor. To compare two levels, sweep them in one study.",
    );
  }
  const contests = common.map((cell) =>
    contestOf(cell, before.of(cell), after.of(cell), schema, study.metric),
  );
  const alpha = Math.min(alphaOf(baseline.header.study), alphaOf(study));
  return {
    workload: study.workload,
    comparisons: judge(contests, { margin: study.margin, metric: study.metric, alpha }),
    onlyInBaseline: baselineCells.filter((cell) => after.of(cell).size === 0),
    onlyInCandidate: candidateCells.filter((cell) => before.of(cell).size === 0),
    differences: runDifferences(baseline.header, candidate.header),
  };
}

function contestOf(
  factors: Levels,
  baseline: Rounds,
  candidate: Rounds,
  schema: Schema,
  listed: readonly string[],
): Contest {
  const side = (level: string, trials: Rounds): Contest["baseline"] => ({
    level,
    label: `the ${level}`,
    trials: trials.size,
    failed: countFailed(trials),
  });
  const effects = schema.metrics.flatMap((metric) => {
    const before = sampleOf(baseline, metric.name);
    const after = sampleOf(candidate, metric.name);
    const worthListing = before.values.length + after.values.length > 0 || listed.includes(metric.name);
    return worthListing ? [{ metric, effect: unpairedEffect(metric, before, after) }] : [];
  });
  return {
    factors,
    baseline: side("baseline", baseline),
    candidate: side("candidate", candidate),
    places: ["baseline's trial", "candidate's trial"],
    effects,
  };
}

/** Trials are stored in shuffled order; people read cells in the order in which they wrote the levels. */
function inStudyOrder(cells: readonly Levels[], run: Run): Levels[] {
  const factors = Object.entries(run.header.study.factors).map(([name, levels]) => ({
    name,
    levels: levels.map((level) => (typeof level === "string" ? level : level.name)),
  }));
  return cells.toSorted((a, b) => {
    for (const { name, levels } of factors) {
      if (a[name] === b[name]) continue;
      const order = levels.indexOf(a[name] ?? "") - levels.indexOf(b[name] ?? "");
      if (order !== 0) return order;
    }
    return cellKey(a) < cellKey(b) ? -1 : 1;
  });
}
