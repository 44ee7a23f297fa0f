import { fitted } from "../report/markdown.js";
import { environmentPart } from "../report/markdown-setup.js";
import { markdownDetails, markdownTable, markdownText } from "../report/markdown-text.js";
import type { Scorecard } from "../scorecard/scorecard.js";
import { ABSOLUTES_READING, caveats, ourAmount, ourBasis, ourChange, READING } from "../scorecard/text.js";
import type { SuiteSummary } from "./suite.js";
import { memberText, suiteFinding, suiteNotes, suiteTally } from "./text.js";

export function scorecardTable({ rows }: Scorecard): string {
  return markdownTable(
    ["where", "what", "published", "ours", "verdict", "stand-ins and doubts"],
    rows.map((row) => [
      row.where,
      row.what,
      row.published.text,
      `${ourChange(row)} ${ourBasis(row)}`,
      row.verdict === "undecided" ? `undecided: ${row.why}` : row.verdict,
      caveats(row),
    ]),
  );
}

export function differencesTable({ differences }: Scorecard): string {
  return markdownTable(
    ["", "published", "ours"],
    differences.map(({ what, published, ours }) => [what, published, ours]),
  );
}

function absolutesBlocks({ absolutes }: Scorecard): string[] {
  if (absolutes === undefined) return [];
  const rows = absolutes.map((row) => [
    row.where,
    row.what,
    row.published.text,
    ourAmount(row),
    caveats(row),
  ]);
  return [
    markdownText(ABSOLUTES_READING),
    markdownTable(["where", "what", "published", "ours", "stand-ins and doubts"], rows),
  ];
}

function scorecardBlocks(scorecard: Scorecard): string[] {
  const notRerun = scorecard.notRerun.map(({ where, what, why }) => [where, what, why]);
  return [
    markdownText(`Scorecard for ${scorecard.source}. ${READING}`),
    scorecardTable(scorecard),
    ...absolutesBlocks(scorecard),
    ...(scorecard.differences.length > 0 ? [differencesTable(scorecard)] : []),
    markdownDetails("The rule", markdownText(scorecard.rule)),
    ...(notRerun.length > 0
      ? [markdownDetails("Not rerun", markdownTable(["where", "what", "why"], notRerun))]
      : []),
  ];
}

export function suiteMarkdown(summary: SuiteSummary): string {
  const studies = markdownTable(
    ["study", "finding"],
    summary.studies.map((study) => [study.name, memberText(study)]),
  );
  const blocks = [
    `## ${markdownText(summary.title)}`,
    `**${markdownText(suiteFinding(summary))}**`,
    markdownText(
      [`${summary.startedAt.slice(0, 10)}: ${suiteTally(summary)}.`, ...suiteNotes(summary)].join(" "),
    ),
    ...(summary.scorecard
      ? [...scorecardBlocks(summary.scorecard), markdownDetails("The studies", studies)]
      : [studies]),
    environmentPart(summary, summary.machines),
  ];
  return fitted(blocks);
}
