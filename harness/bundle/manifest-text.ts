import { wrapped } from "../report/plain-text.js";
import { counted, firstFew, whole } from "../report/prose.js";
import { roughBytes } from "../rough.js";
import { labelBytes } from "../study/units.js";
import type { Manifest } from "./contents.js";

const MOST_NAMED = 12;

/** What went into a bundle and what did not, as lines. */
export function manifestLines({ runs, trials, traces, evidence, leftOut }: Manifest): string[] {
  const { overBudget, withheld, inputs } = leftOut;
  const held = [
    `the set-up, figures and report of ${counted(trials, "trial")}${runs > 1 ? ` in ${whole(runs)} runs` : ""}`,
    traces > 0 && `${counted(traces, "trace")}, unchanged`,
    evidence.files > 0 &&
      `${roughBytes(evidence.bytes)} of evidence: ${counted(evidence.files, "file")} of ${counted(evidence.trials, "trial")}`,
  ];
  const budget = evidence.budgetBytes > 0 ? labelBytes(evidence.budgetBytes).replace(" ", "") : "none";
  const lacking = [
    overBudget.files > 0 &&
      `${roughBytes(overBudget.bytes)} of evidence in ${counted(overBudget.files, "file")}, beyond --evidence ${budget}`,
    withheld.length > 0 && `evidence that may be private: ${firstFew(withheld, MOST_NAMED)}`,
    leftOut.traces.length > 0 &&
      `traces that are missing or name this machine: ${firstFew(leftOut.traces, MOST_NAMED)}`,
    inputs > 0 && `${counted(inputs, "file")} of yours that inputs/ links to`,
  ];
  const list = (heading: string, items: readonly (string | false)[]): string[] => {
    const lines = items.flatMap((item) => (item ? wrapped(item, 2, 4) : []));
    return lines.length > 0 ? [heading, ...lines] : [];
  };
  return [
    ...list("It holds", held),
    ...list("Left out", lacking),
    "This machine's paths, user name and host name are replaced. Sites' URLs and files' names remain.",
  ];
}
