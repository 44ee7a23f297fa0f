import type { CellBottleneck } from "../bottleneck/cause.js";
import { agreementText, causeText, type Side } from "./limits.js";
import { counted, firstFew, listed, shortened, whole } from "./prose.js";
import { groupBy } from "./selection.js";

const MOST_SIDES = 12;
const MOST_CAUSES = 6;
const LONGEST_TEXT = 400;

function verdictText(bottleneck: CellBottleneck): string {
  const dissent = bottleneck.count < bottleneck.judged && agreementText(bottleneck);
  const grounds = [shortened(bottleneck.reason, LONGEST_TEXT), dissent && `in ${dissent}`].filter(Boolean);
  return causeText(bottleneck) + (grounds.length > 0 ? ` (${grounds.join("; ")})` : "");
}

function sideText({ count, byCause }: Side): string {
  const [only] = byCause.flat();
  if (only !== undefined && count === 1) return verdictText(only.bottleneck);
  const tally = byCause.map((cells, index) => {
    const share = index === 0 ? `${whole(cells.length)} of ${counted(count, "cell")}` : whole(cells.length);
    return `${causeText(cells[0].bottleneck)} in ${share}`;
  });
  return firstFew(tally, MOST_CAUSES);
}

/** For each side's most frequent cause. A side that fills its link needs no advice while another does not. */
function advice(sides: readonly Side[]): string[] {
  const all = sides.flatMap(({ name, byCause: [cells] }) => (cells ? { name, ...cells[0].bottleneck } : []));
  const held = all.filter(({ cause }) => cause !== "link");
  const steps = groupBy(held.length > 0 ? held : all, ({ next }) => next);
  return [...steps]
    .filter(([next]) => next !== "")
    .map(([next, alike]) => {
      const whom = steps.size > 1 ? ` (${listed(alike.map(({ name }) => name))})` : "";
      return `Try${whom}: ${shortened(next, LONGEST_TEXT)}`;
    });
}

/** What goes under a table. Empty for a run without verdicts. */
export function limitSentences(all: readonly Side[]): string[] {
  const sides = all.slice(0, MOST_SIDES);
  const rest = all.length - sides.length;
  return [
    ...sides.map((side) => `${side.name && `${side.name} is `}limited by ${sideText(side)}`),
    ...(rest > 0 ? [`and ${whole(rest)} more; summary.json has them all`] : []),
    ...advice(sides),
  ];
}
