import { InputError } from "../errors.js";
import type { Run } from "../results/run.js";
import { membersOf } from "../study/cells.js";
import type { Levels } from "../study/factor.js";
import { describeLevels } from "../study/naming.js";
import { cellKey } from "../study/plan.js";
import { withoutKey } from "../study/pools.js";
import type { Schema } from "../study/study.js";
import { type Contest, judge } from "./comparison.js";
import { alphaOf, unpairedEffect } from "./effect.js";
import { Observations, sampleOf, tally } from "./observations.js";
import { pooledEffect } from "./pooled.js";
import { runDifferences } from "./run-differences.js";
import type { Comparison } from "./summary.js";
import { isUntimed } from "./untimed.js";

/** Two runs side by side. */
export interface RunComparison {
  readonly workload: string;
  /** For each cell that both have. `n` is the smaller side's count. A group's traces are pooled. */
  readonly comparisons: Comparison[];
  readonly onlyInBaseline: Levels[];
  readonly onlyInCandidate: Levels[];
  /** In the machine and the programs. */
  readonly differences: { what: string; baseline: string; candidate: string }[];
  /** Present where either run had an emulated CPU. */
  readonly untimed?: true;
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
  const observed = ({ trials }: Run): Observations =>
    new Observations(trials.filter(({ status }) => status !== "unsupported"));
  const before = observed(baseline);
  const after = observed(candidate);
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
  const contests = pooled(common, baseline).map((pool) =>
    contestOf(pool, before, after, schema, study.metric),
  );
  const alpha = Math.min(alphaOf(baseline.header.study), alphaOf(study));
  return {
    workload: study.workload,
    comparisons: judge(contests, { margin: study.margin, metric: study.metric, alpha }),
    onlyInBaseline: baselineCells.filter((cell) => after.of(cell).size === 0),
    onlyInCandidate: candidateCells.filter((cell) => before.of(cell).size === 0),
    differences: runDifferences(baseline.header, candidate.header),
    ...([baseline, candidate].some(({ trials }) => isUntimed(trials)) && { untimed: true }),
  };
}

/** One cell, or the cells of a group's files. */
interface CellPool {
  readonly factors: Levels;
  readonly cells: Levels[];
  readonly unit: string | undefined;
}

function pooled(cells: readonly Levels[], { header }: Run): CellPool[] {
  const memberKeys = Object.values(header.study.factors)
    .flat()
    .flatMap((level) => membersOf(level)?.key ?? []);
  const pools = new Map<string, CellPool>();
  for (const cell of cells) {
    const unit = memberKeys.find((key) => Object.hasOwn(cell, key));
    const factors = unit === undefined ? cell : withoutKey(cell, unit);
    const pool = pools.get(cellKey(factors)) ?? { factors, cells: [], unit };
    pools.set(cellKey(factors), pool);
    pool.cells.push(cell);
  }
  return [...pools.values()];
}

function contestOf(
  { factors, cells, unit }: CellPool,
  before: Observations,
  after: Observations,
  schema: Schema,
  listed: readonly string[],
): Contest {
  const side = (level: string, seen: Observations): Contest["baseline"] => ({
    level,
    label: `the ${level}`,
    ...tally(cells.map((cell) => seen.of(cell))),
  });
  const effects = schema.metrics.flatMap((metric) => {
    const members = cells.map((cell) => ({
      name: cell[unit ?? ""] ?? "",
      baseline: sampleOf(before.of(cell), metric.name),
      candidate: sampleOf(after.of(cell), metric.name),
    }));
    const [first] = members;
    const hasValue = members.some(
      ({ baseline, candidate }) => baseline.values.length + candidate.values.length > 0,
    );
    if (first === undefined || !(hasValue || listed.includes(metric.name))) return [];
    const effect =
      unit === undefined
        ? unpairedEffect(metric, first.baseline, first.candidate)
        : pooledEffect(metric, members);
    return [{ metric, effect }];
  });
  return {
    factors,
    baseline: side("baseline", before),
    candidate: side("candidate", after),
    ...(unit !== undefined && { unit }),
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
