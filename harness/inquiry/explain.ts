import type { CellBottleneck } from "../bottleneck/cause.js";
import { linkOf } from "../lab/link.js";
import type { Levels } from "../study/factor.js";
import type { Schema } from "../study/study.js";
import { canonicalBytes, parseBytes } from "../study/units.js";
import type { Control } from "./controls.js";
import { levelsOf, partsOf, type Remedy, remediesFor } from "./cures.js";
import { type Answer, type Ask, lastOf, protocolSides, twoDigits } from "./inquiry.js";
import { bytesAt, fullBytes } from "./sizes.js";
import { FEWEST_ROUNDS, type Step, takeStep } from "./step.js";

/** The first trial only has to show whether the full size would take minutes. */
const PILOT_SHARE = 1 / 16;
const CLOSING_ROUNDS = 5;
const MOST_STEPS = 6;
const PROFILED_CAUSES = ["receiver-cpu", "sender-cpu", "unknown"];
/** A size that has grown by more than this may have another limit. */
const SAME_SIZE = 1.5;

export interface Case {
  readonly schema: Schema;
  /** The user's cell of the protocol to explain. */
  readonly settings: Levels;
  /** The one to explain comes last. */
  readonly protocols: readonly string[];
  readonly keepsSize: boolean;
  readonly rounds: number;
  /** Whether to capture and profile whatever the cause. */
  readonly capture?: boolean;
  readonly profile?: boolean;
  /** Without root there is none. */
  readonly canProfile?: boolean;
  readonly ask: Ask;
  controls(): Promise<readonly Control[]>;
  timeLeftMs(): number;
}

export interface Gap extends Pick<Answer, "folder" | "results"> {
  readonly size: string;
}

export type Ending = "link" | "no-cure" | "nothing-helps" | "time" | "failed";

/** `explain.json`. */
export interface Explanation {
  readonly factors: Levels;
  readonly before: Gap;
  readonly controls: readonly Control[];
  /** The run with the extra trials. Null where the cause needed none. */
  readonly evidenceFolder: string | null;
  readonly steps: readonly Step[];
  /** With every cure that was kept, on rounds of its own. Null where none was. */
  readonly after: Gap | null;
  /** Why it stopped looking, and what held the protocol back by then. */
  readonly ending: Ending;
  readonly bottleneck: CellBottleneck | null;
  readonly changes: readonly Remedy[];
  readonly warnings: readonly string[];
}

function sizeAt({ settings, keepsSize }: Case, goodputMbps: number | null): string {
  return keepsSize
    ? (settings.size ?? "")
    : canonicalBytes(bytesAt(linkOf(settings), goodputMbps ?? Infinity));
}

async function firstSize(asked: Case): Promise<string> {
  if (asked.keepsSize) return sizeAt(asked, null);
  const size = canonicalBytes(twoDigits(PILOT_SHARE * fullBytes(linkOf(asked.settings))));
  const sides = protocolSides(asked.protocols.slice(-1), { size });
  const pilot = await asked.ask({ name: "pilot", title: "choosing a size", sides, rounds: 1 });
  return sizeAt(asked, lastOf(pilot).goodputMbps);
}

async function gatherEvidence(asked: Case, size: string, cause: string | undefined): Promise<string | null> {
  const capture = asked.capture || (cause !== undefined && cause !== "link");
  const profile = asked.profile || (asked.canProfile && PROFILED_CAUSES.includes(cause ?? ""));
  if (!capture && !profile) return null;
  const sides = protocolSides(asked.protocols, { size });
  const title = "gathering evidence";
  return (await asked.ask({ name: "evidence", title, sides, rounds: 1, capture, profile })).folder;
}

interface Search {
  readonly steps: readonly Step[];
  readonly ending: Ending;
  readonly latest: Answer;
  readonly size: string;
}

function keptOf(steps: readonly Step[]): Remedy[] {
  const parts = steps.flatMap(({ kept }) => (kept ? partsOf(kept) : []));
  return [...new Map(parts.map((part) => [part.factor, part])).values()];
}

/** One limit often hides the next, so this keeps the best cure and looks again. */
async function search(asked: Case, first: Answer, firstSize: string): Promise<Search> {
  const { ask, rounds } = asked;
  const protocol = asked.settings.protocol ?? "";
  const steps: Step[] = [];
  let [latest, size] = [first, firstSize];
  const hasTimeFor = (count: number): boolean =>
    (count + asked.protocols.length * CLOSING_ROUNDS) * latest.trialMs <= asked.timeLeftMs();
  for (;;) {
    const end = (ending: Ending): Search => ({ steps, ending, latest, size });
    const { bottleneck } = lastOf(latest);
    if (bottleneck === null) return end("failed");
    if (bottleneck.cause === "link") return end("link");
    const sets = { ...levelsOf(keptOf(steps)), protocol, size };
    const remedies = remediesFor(asked.schema, { ...asked.settings, ...sets }, latest.verdicts);
    if (remedies.length === 0) return end("no-cure");
    const leastCount = (remedies.length + 1) * rounds + 2 * FEWEST_ROUNDS;
    if (steps.length >= MOST_STEPS || (steps.length > 0 && !hasTimeFor(leastCount))) return end("time");

    const number = steps.length + 1;
    const remediesAfter = (remedy: Remedy, left: CellBottleneck): Remedy[] =>
      remediesFor(asked.schema, { ...asked.settings, ...sets, ...levelsOf([remedy]) }, [left]);
    const attempt = { number, sets, bottleneck, remedies, remediesAfter, rounds, hasTimeFor };
    const { step, after } = await takeStep(ask, attempt);
    steps.push(step);
    if (after === undefined) return end("nothing-helps");
    latest = after;
    const grown = sizeAt(asked, lastOf(after).goodputMbps);
    if (parseBytes(grown) > SAME_SIZE * parseBytes(size)) {
      size = grown;
      const sides = protocolSides([protocol], { ...levelsOf(keptOf(steps)), size });
      latest = await ask({ name: `step-${number}-look`, title: "looking for the next limit", sides, rounds });
      // The next limit may be one that a short transfer never met.
      size = sizeAt(asked, lastOf(latest).goodputMbps);
    }
  }
}

/** Measures the gap, names its cause, and lifts one limit after another. */
export async function explain(given: Case): Promise<Explanation> {
  const warnings = new Set<string>();
  const ask: Ask = async (question) => {
    const answer = await given.ask(question);
    for (const warning of question.name === "pilot" ? [] : answer.warnings) warnings.add(warning);
    return answer;
  };
  const asked = { ...given, ask };
  const measureGap = async (
    name: string,
    title: string,
    sets: Levels,
    rounds: number,
  ): Promise<[Gap, Answer]> => {
    const answer = await ask({ name, title, sides: protocolSides(asked.protocols, sets), rounds });
    return [{ folder: answer.folder, size: sets.size ?? "", results: answer.results }, answer];
  };

  const [before, first] = await measureGap(
    "gap",
    "measuring the gap",
    { size: await firstSize(asked) },
    asked.rounds,
  );
  const controls = await asked.controls();
  const evidenceFolder = await gatherEvidence(asked, before.size, lastOf(first).bottleneck?.cause);
  const { steps, ending, latest } = await search(asked, first, before.size);
  const changes = keptOf(steps);
  const closing = { ...levelsOf(keptOf(steps)), size: sizeAt(asked, lastOf(latest).goodputMbps) };
  const [after = null] =
    changes.length > 0
      ? await measureGap("after", "measuring the gap again", closing, Math.max(asked.rounds, CLOSING_ROUNDS))
      : [];
  const { protocol: _, size, ...factors } = asked.settings;
  return {
    factors: { ...factors, ...(asked.keepsSize && { size }) },
    before,
    controls,
    evidenceFolder,
    steps,
    after,
    ending,
    bottleneck: lastOf(after ?? latest).bottleneck,
    changes,
    warnings: [...warnings],
  };
}
