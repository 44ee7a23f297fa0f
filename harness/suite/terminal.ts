import { paragraphs, wrapped } from "../report/plain-text.js";
import { groupBy } from "../report/selection.js";
import { machineLines } from "../report/terminal.js";
import type { AbsoluteRow } from "../scorecard/absolutes.js";
import type { Row, Scorecard } from "../scorecard/scorecard.js";
import { ABSOLUTES_READING, caveats, ourAmount, ourBasis, ourChange, READING } from "../scorecard/text.js";
import type { SuiteSummary } from "./suite.js";
import { memberText, suiteFinding, suiteNotes, suiteTally } from "./text.js";

const VERDICT_COLUMNS = 13;

function rowLines(row: Row): string[] {
  const details = [
    `published ${row.published.text}; ours ${ourChange(row)} ${ourBasis(row)}`.trim(),
    row.verdict === "undecided" ? row.why : "",
    caveats(row),
  ];
  const [first = "", ...rest] = wrapped(row.what, VERDICT_COLUMNS);
  return [
    `  ${row.verdict}`.padEnd(VERDICT_COLUMNS) + first.trimStart(),
    ...rest,
    ...details.filter(Boolean).flatMap((text) => wrapped(text, VERDICT_COLUMNS + 2)),
  ];
}

function absoluteLines(row: AbsoluteRow): string[] {
  const details = [`published ${row.published.text}; ours ${ourAmount(row)}`, caveats(row)];
  return [...wrapped(row.what, 2), ...details.filter(Boolean).flatMap((text) => wrapped(text, 4))];
}

function byPlace<T extends { where: string }>(rows: readonly T[], linesOf: (row: T) => string[]): string[][] {
  return [...groupBy(rows, ({ where }) => where)].map(([where, alike]) => [
    ...wrapped(where),
    ...alike.flatMap(linesOf),
  ]);
}

function scorecardBlocks({ source, rows, absolutes, differences }: Scorecard): string[][] {
  return [
    wrapped(`Scorecard for ${source}. ${READING}`),
    ...byPlace(rows, rowLines),
    ...(absolutes ? [wrapped(ABSOLUTES_READING), ...byPlace(absolutes, absoluteLines)] : []),
    differences.flatMap(({ what, published, ours }) =>
      wrapped(`${what}: ${published} there; ${ours} here`, 0, 2),
    ),
  ];
}

export function suiteTerminal(summary: SuiteSummary): string {
  return paragraphs([
    wrapped(`${summary.title}: ${suiteTally(summary)}`),
    summary.studies.flatMap((study) => wrapped(`${study.name}: ${memberText(study)}`, 2, 4)),
    ...(summary.scorecard ? [...scorecardBlocks(summary.scorecard), wrapped(suiteFinding(summary))] : []),
    machineLines(summary.machines ?? []),
    suiteNotes(summary).flatMap((note) => wrapped(note)),
  ]);
}
