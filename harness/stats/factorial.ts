import type { Cell } from "../study/factor.js";
import type { Metric } from "../study/metric.js";
import { describeLevels } from "../study/naming.js";
import type { Schema, Study } from "../study/study.js";
import { type Blocks, completeBlocks } from "./complete-blocks.js";
import { decompose } from "./contrasts.js";
import { isDeclined } from "./declined.js";
import { alphaOf, FEWEST_FOR_INTERVAL } from "./effect.js";
import { holm } from "./holm.js";
import { type Observations, type Rounds, sampleOf, tally } from "./observations.js";
import { unscaled } from "./scale.js";
import { intervalOf, pValue } from "./student.js";
import type { FactorialAnalysis } from "./summary.js";
import { type TwoLevelDesign, twoLevelDesigns } from "./two-level-designs.js";
import { failedShare, failsOneSidedly, type Side, scaleWarning } from "./warnings.js";

/** That is 63 effects already, and one failed trial in 64 costs a round. */
export const MOST_FACTORS = 6;

/** An analysis in which no effect is clear yet, with each effect's p-value if it may become so. */
interface Draft {
  readonly analysis: FactorialAnalysis;
  readonly pValues: readonly (number | undefined)[];
}

/** For each two-level design of the study: the metrics of its `metric` list, and the prominent ones that it has. */
export function factorialAnalyses(study: Study, schema: Schema, seen: Observations): FactorialAnalysis[] {
  const alpha = alphaOf(study);
  const drafts = twoLevelDesigns(study, schema).flatMap((design) => {
    const obstacle = obstacleTo(design, schema, seen);
    const trials = design.members.map((cells) => cells.map(({ factors }) => seen.of(factors)));
    const uneven = obstacle === undefined ? unevenFailureWarning(design, trials, schema) : undefined;
    const isMeasured = ({ name }: Metric): boolean =>
      obstacle === undefined && trials.flat().some((cell) => sampleOf(cell, name).values.length > 0);
    return schema.metrics
      .filter((metric) => study.metric.includes(metric.name) || (metric.prominent && isMeasured(metric)))
      .map((metric) => {
        if (obstacle !== undefined) return withoutEffects(design, metric, obstacle);
        const blocks = completeBlocks(trials, metric, design.memberKey !== undefined);
        if (blocks.values.length > 0) return draftOf(design, metric, blocks, uneven, alpha);
        const reason = `No round has a result in all ${2 ** design.design.length} cells. Look at the trials in trials.csv.`;
        return withoutEffects(design, metric, reason);
      });
  });
  return corrected(drafts, alpha);
}

/** "chromium, HTTP/3": what tells a cell from the rest of its design. */
function cornerName({ design }: TwoLevelDesign, cell: Cell | undefined, schema: Schema): string {
  const keys = design.map(({ factor }) => factor);
  return describeLevels(schema, cell?.factors ?? {}, keys);
}

function obstacleTo(design: TwoLevelDesign, schema: Schema, seen: Observations): string | undefined {
  const count = design.design.length;
  if (count > MOST_FACTORS) {
    return `There are ${count} two-level factors, and the limit is ${MOST_FACTORS}. Give some of them one level.`;
  }
  if (!design.isCrossed)
    return "The factors are not fully crossed: some combinations of their levels are no cell.";
  const isUnsupported = ({ factors, settings }: Cell): boolean =>
    schema.unsupported(settings) !== undefined || isDeclined(seen.of(factors));
  // A file that lacks a cell is left out like one whose trials failed, as long as another has them all.
  const lacking = design.members.map((cells) => cells.find(isUnsupported));
  if (lacking.includes(undefined)) return undefined;
  return `Every combination of the levels is needed, and the cell ${cornerName(design, lacking[0], schema)} is unsupported.`;
}

/** Every effect has every cell on one side or the other, so the rule for a comparison's sides holds for any two. */
function unevenFailureWarning(
  design: TwoLevelDesign,
  trials: readonly (readonly Rounds[])[],
  schema: Schema,
): string | undefined {
  const sides = (design.members[0] ?? [])
    .map((cell, corner) => ({
      label: cornerName(design, cell, schema),
      ...tally(trials.map((cells) => cells[corner] as Rounds)),
    }))
    .sort((a, b) => failedShare(b) - failedShare(a));
  const [most, least] = [sides[0] as Side, sides.at(-1) as Side];
  if (!failsOneSidedly(most, least)) return undefined;
  return (
    `Failures fall unevenly on the cells (${most.failed} of ${most.trials} trials of ${most.label}, against ` +
    `${least.failed} of ${least.trials} of ${least.label}), so no effect is called clear. ` +
    "Cure what the failed trials report, and run the study again."
  );
}

function headOf({ factors, design, memberKey }: TwoLevelDesign, metric: Metric, n: number) {
  return { factors, design, metric: metric.name, n, ...(memberKey !== undefined && { unit: memberKey }) };
}

function withoutEffects(design: TwoLevelDesign, metric: Metric, reason: string): Draft {
  const nothing = { mean: null, effects: [], blockShare: null, unexplainedShare: null };
  return { analysis: { ...headOf(design, metric, 0), ...nothing, reason, warnings: [] }, pValues: [] };
}

function draftOf(
  design: TwoLevelDesign,
  metric: Metric,
  blocks: Blocks,
  uneven: string | undefined,
  alpha: number,
): Draft {
  const { scale, values } = blocks;
  const { grandMean, contrasts, blockSquares, residualSquares } = decompose(values);
  const total = contrasts.reduce((sum, { squares }) => sum + squares, blockSquares + residualSquares);
  const shareOf = (squares: number): number | null => (total === 0 ? null : squares / total);
  const warnings = [uneven, scaleWarning(metric, blocks), ...blockWarnings(blocks, design.memberKey)];
  return {
    analysis: {
      ...headOf(design, metric, values.length),
      mean: scale.from(grandMean),
      effects: contrasts.map(({ bits, value, mean, squares }) => ({
        of: bits.map((bit) => design.design[bit]?.factor as string),
        ...(scale.kind === "ratio" ? { ratio: scale.from(value) } : { difference: value }),
        ci95: mean && unscaled(scale, intervalOf(mean, alpha)),
        share: shareOf(squares),
        clear: false,
      })),
      blockShare: values.length > 1 ? shareOf(blockSquares) : null,
      unexplainedShare: values.length > 1 ? shareOf(residualSquares) : null,
      warnings: warnings.filter((warning) => warning !== undefined),
    },
    pValues: contrasts.map(({ mean }) => (mean === null ? undefined : uneven ? 1 : pValue(mean, 0))),
  };
}

function blockWarnings({ values: { length }, begun }: Blocks, memberKey: string | undefined): string[] {
  const unit = memberKey ?? "round";
  const cure = memberKey === undefined ? "Run more rounds (--rounds)." : `Add ${unit}s.`;
  const noise = length === 1 ? `, and with one ${unit} noise counts towards the effects' shares` : "";
  return [
    length < begun &&
      `The effects leave out ${begun - length} of ${begun} ${unit}s, for lack of a result in every cell.`,
    length < FEWEST_FOR_INTERVAL &&
      `An interval needs ${FEWEST_FOR_INTERVAL} complete ${unit}s${noise}. ${cure}`,
  ].filter((warning) => warning !== false);
}

/** Holm's procedure over all of the run's effects on one metric. */
function corrected(drafts: readonly Draft[], alpha: number): FactorialAnalysis[] {
  const clear = new Set<unknown>();
  for (const metric of new Set(drafts.map(({ analysis }) => analysis.metric))) {
    const claims = drafts
      .filter(({ analysis }) => analysis.metric === metric)
      .flatMap(({ analysis, pValues }) =>
        pValues.flatMap((p, index) => (p === undefined ? [] : { p, effect: analysis.effects[index] })),
      );
    const survives = holm(
      claims.map(({ p }) => p),
      alpha,
    );
    for (const [index, { effect }] of claims.entries()) if (survives[index]) clear.add(effect);
  }
  return drafts.map(({ analysis }) => ({
    ...analysis,
    effects: analysis.effects.map((effect) => ({ ...effect, clear: clear.has(effect) })),
  }));
}
