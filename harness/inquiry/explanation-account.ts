import { protocolLabel } from "../lab/protocol.js";
import { figure } from "../report/figures.js";
import { causeText } from "../report/limits.js";
import { counted } from "../report/prose.js";
import { groupBy } from "../report/selection.js";
import { describeLevels } from "../study/naming.js";
import { shellWord } from "../study/restate.js";
import type { Schema } from "../study/study.js";
import { labelBytes, parseBytes } from "../study/units.js";
import {
  type Account,
  type Block,
  gainText,
  limitText,
  type Passage,
  protocolText,
  rateText,
  text,
  warningPassages,
} from "./account.js";
import type { Control } from "./controls.js";
import { nameOf, partsOf } from "./cures.js";
import type { Ending, Explanation, Gap } from "./explain.js";
import { lastOf } from "./inquiry.js";
import { mostPromising, type Step, type Tried } from "./step.js";

const ENDINGS: Readonly<Record<Ending, string>> = {
  link: "It stopped because the link had become the limit.",
  "no-cure": "It stopped because no factor has a further cure for this limit.",
  "nothing-helps":
    "It stopped because no further cure gained more than the noise. More --rounds show smaller gains.",
  time: "It stopped at its limit of time or of steps, with cures left to try. A larger --max-time goes on.",
  failed: "It stopped because no trial gave a verdict.",
};

function sizeText(size: string): string {
  return labelBytes(parseBytes(size));
}

/** "-94.1% [-94.3, -93.9] against HTTP/2", or its own rate where it is alone. */
function standing(gap: Gap): string {
  const [first, second] = gap.results;
  return first && second?.gain
    ? `${gainText(second.gain)} against ${protocolLabel(first.name)}`
    : rateText(lastOf(gap));
}

function gapPassage(title: string, gap: Gap): Passage {
  const headline =
    gap.results.length > 1 ? [text(`${protocolLabel(lastOf(gap).name)}'s goodput: ${standing(gap)}.`)] : [];
  return {
    title: `${title}, at ${sizeText(gap.size)}`,
    folders: [gap.folder],
    blocks: [...gap.results.map((result) => text(protocolText(result))), ...headline],
  };
}

function controlText({ transport, mbps, askedMbps, warnings }: Control): string {
  const got =
    mbps === null || askedMbps === null
      ? "not measured."
      : `${figure(mbps)} Mbit/s, of the ${figure(askedMbps)} that the link's rate allows.`;
  return [`${transport.toUpperCase()}: ${got}`, ...warnings].join(" ");
}

function confirmationText(step: Step, cure: Tried): Block[] {
  if (cure.confirmation === undefined) return [];
  const { gain } = cure.confirmation;
  const isKept = step.kept !== null && nameOf(step.kept) === nameOf(cure);
  const outcome = isKept ? "Kept" : "Not confirmed";
  return [text(`${outcome}: ${nameOf(cure)}, ${gainText(gain)} in ${counted(gain?.n ?? 0, "fresh round")}.`)];
}

function stepPassage(step: Step, index: number): Passage {
  const remarkOn = (cure: Tried): string =>
    cure.errors[0] === undefined
      ? `${rateText(cure)}${cure.bottleneck ? `, limited by ${causeText(cure.bottleneck)}` : ""}`
      : `failed: ${cure.errors[0]}`;
  return {
    title: `Step ${index + 1}, at ${sizeText(step.size)}`,
    folders: [
      step.folder,
      ...(step.pairs ? [step.pairs.folder] : []),
      ...step.cures.flatMap(({ confirmation }) => confirmation?.folder ?? []),
    ],
    blocks: [
      text(`${rateText(step)}, limited by ${limitText(step.bottleneck)}.`),
      {
        kind: "gains",
        entries: step.cures.map((cure) => ({ name: nameOf(cure), gain: cure.gain, remark: remarkOn(cure) })),
      },
      ...(step.pairs
        ? [text(`The pairs had rounds of their own, whose baseline was ${rateText(step.pairs)}.`)]
        : []),
      ...step.cures.flatMap((cure) => confirmationText(step, cure)),
    ],
  };
}

/** A cure that was not confirmed is not thereby shown to be useless. */
function openCure(steps: readonly Step[]): Block[] {
  const last = steps.at(-1);
  const best = last?.kept === null ? mostPromising(last.cures) : undefined;
  if (best === undefined) return [];
  const { cure, gain } = best;
  const doubt = cure.confirmation ? "could not be told from noise" : "was not measured again on fresh rounds";
  return [
    text(
      `The best of the rest is ${nameOf(cure)}, whose ${gainText(gain)} ${doubt}. More --rounds, with a larger --max-time, would tell.`,
    ),
    ...partsOf(cure).map(
      ({ where, line }): Block => ({ kind: "lines", where: `${where} (unconfirmed)`, lines: [line] }),
    ),
  ];
}

function changesPassage({ changes, ending, bottleneck, steps }: Explanation): Passage {
  const places = [...groupBy(changes, ({ where }) => where)].map(
    ([where, alike]): Block => ({ kind: "lines", where, lines: alike.map(({ line }) => line) }),
  );
  const flags = changes
    .map((change) => `--set ${shellWord(nameOf(change).replaceAll(",", "\\,"))}`)
    .join(" ");
  const advice = changes.length === 0 || ending === "no-cure" ? (bottleneck?.next ?? "") : "";
  const hasFailed = ending === "nothing-helps" && steps.at(-1)?.cures.some(({ errors }) => errors.length > 0);
  const why = hasFailed
    ? "It stopped because no further cure was confirmed. The trials of some failed, as its last step shows."
    : ENDINGS[ending];
  return {
    title: "What to change",
    blocks: [
      text(`${why} ${advice.includes("explain") ? "" : advice}`.trim()),
      ...(changes.length === 0
        ? [text("No change was shown to help.")]
        : [
            {
              kind: "lines",
              where: "to measure with them, beside --tuning stock or your own",
              lines: [flags],
            } as const,
            ...places,
          ]),
      ...openCure(steps),
    ],
  };
}

function findingOf({ before, after, changes, bottleneck }: Explanation): string {
  const { name, bottleneck: first } = lastOf(before);
  const limit = (found: typeof first): string => (found ? `, limited by ${causeText(found)}` : "");
  const atFirst = `${protocolLabel(name)}'s goodput is ${standing(before)}${limit(first)}.`;
  if (after === null) return atFirst;
  return `${atFirst} With ${counted(changes.length, "change")} it is ${standing(after)}${limit(bottleneck)}.`;
}

/** `evidence` is what the extra trials show. */
export function accountOfExplanation(
  found: Explanation,
  schema: Schema,
  evidence: readonly Block[],
): Account {
  const { evidenceFolder, after } = found;
  return {
    title: `quicgap explain: ${describeLevels(schema, found.factors)}`,
    finding: findingOf(found),
    passages: [
      gapPassage("The gap", found.before),
      {
        title: "Controls: iperf3 over the same link",
        blocks: found.controls.map((each) => text(controlText(each))),
      },
      ...(evidenceFolder === null
        ? []
        : [
            {
              title: "Evidence",
              folders: [evidenceFolder],
              blocks: [text(`From the run ${evidenceFolder}.`), ...evidence],
            },
          ]),
      ...found.steps.map(stepPassage),
      ...(after === null ? [] : [gapPassage("The gap with the changes", after)]),
      ...warningPassages(found.warnings),
      changesPassage(found),
    ],
  };
}
