import type { RunComparison } from "../stats/compare-runs.js";
import { UNTIMED } from "../stats/untimed.js";
import type { Levels } from "../study/factor.js";
import { describeLevels, varyingFactors } from "../study/naming.js";
import type { Schema } from "../study/study.js";
import { foremostGroups, groupsOf } from "./groups.js";
import { paragraphs, wrapped } from "./plain-text.js";
import { counted, whole } from "./prose.js";
import { withRoles } from "./roles.js";
import { comparisonTable } from "./terminal-tables.js";
import { metricHeading } from "./titles.js";
import { CORRECTION_NOTE, isWeakenedByCorrection } from "./verdicts.js";

const MOST_BLOCKS = 40;
const MOST_LISTED = 12;
const SIDES = ["baseline", "candidate"] as const;

type Names = Readonly<Record<(typeof SIDES)[number], string>>;

/** Two runs side by side as plain text, ending in a newline. */
export function renderRunComparison(comparison: RunComparison, schema: Schema, names: Names): string {
  const { comparisons, onlyInBaseline, onlyInCandidate, differences } = comparison;
  const cells = [
    ...groupsOf(comparisons).map(({ factors }) => factors),
    ...onlyInBaseline,
    ...onlyInCandidate,
  ];
  const varying = varyingFactors(cells.map((factors) => ({ factors })));
  const title = (factors: Levels): string =>
    describeLevels(schema, withRoles(schema, factors, varying), varying) || describeLevels(schema, factors);
  return paragraphs([
    comparison.untimed ? [UNTIMED] : [],
    SIDES.flatMap((side) => wrapped(`${side}: ${names[side]}`, 0, 2)),
    throughout(cells, varying, schema),
    ...blocks(comparison, schema, title),
    list("Only in the baseline", onlyInBaseline.map(title)),
    list("Only in the candidate", onlyInCandidate.map(title)),
    list(
      "What differs between the runs",
      differences.map(({ what, baseline, candidate }) => `${what}: ${baseline} -> ${candidate}`),
    ),
  ]);
}

function throughout(cells: readonly Levels[], varying: readonly string[], schema: Schema): string[] {
  const constant = cells
    .flatMap((factors) => Object.entries(factors))
    .filter(([name]) => !varying.includes(name));
  if (varying.length === 0 || constant.length === 0) return [];
  return wrapped(`Throughout: ${describeLevels(schema, Object.fromEntries(constant))}`, 0, 2);
}

function blocks(
  { comparisons }: RunComparison,
  schema: Schema,
  title: (factors: Levels) => string,
): string[][] {
  const groups = groupsOf(comparisons);
  const measured = new Set(comparisons.map(({ metric }) => metric));
  const metrics = schema.metrics.filter(
    ({ name, prominent }, index) => index === 0 || (prominent && measured.has(name)),
  );
  const [headline] = metrics;
  if (groups.length === 0 || headline === undefined) return [["The runs have no cell in common."]];

  const shown = foremostGroups(groups, headline, MOST_BLOCKS);
  const rows = shown.flatMap(({ byMetric }) => metrics.flatMap(({ name }) => byMetric.get(name) ?? []));
  const cut = `These are the ${MOST_BLOCKS} clearest gaps of ${whole(groups.length)}; --json prints them all.`;
  return [
    ...shown.map((group) => {
      const failed = SIDES.filter((side) => group.failures[side] > 0).map(
        (side) => `${counted(group.failures[side], "trial")} failed in the ${side}`,
      );
      const warnings = metrics.flatMap((metric) =>
        (group.byMetric.get(metric.name)?.warnings ?? []).map((text) => `${metricHeading(metric)}: ${text}`),
      );
      return [
        ...wrapped(
          [
            title(group.factors),
            ...(group.unit ? [`pooled over ${counted(group.n, group.unit)}`] : []),
            ...failed,
          ].join(", "),
          0,
          4,
        ),
        ...comparisonTable(group, metrics, SIDES),
        ...warnings.flatMap((text) => wrapped(`Warning on ${text}`, 2, 4)),
      ];
    }),
    rows.some(isWeakenedByCorrection) ? wrapped(CORRECTION_NOTE, 0, 2) : [],
    shown.length < groups.length ? [cut] : [],
    wrapped(
      `The runs' trials are unpaired${groups.some(({ unit }) => unit) ? "" : " (Welch's t)"}, so drift between the runs counts as a change.`,
    ),
  ];
}

function list(heading: string, items: readonly string[]): string[] {
  if (items.length === 0) return [];
  const rest = items.length > MOST_LISTED ? [`  and ${whole(items.length - MOST_LISTED)} more`] : [];
  return [heading, ...items.slice(0, MOST_LISTED).flatMap((item) => wrapped(item, 2, 4)), ...rest];
}
