import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { evidencePath } from "../harness/results/evidence.js";
import { readRun } from "../harness/results/folder.js";
import type { Trial } from "../harness/results/trial.js";
import { type Benchmark, QUICGAP, timed } from "./figure.js";
import { PLANTED_CASES, type PlantedCase } from "./planted-cases.js";

const LEAST_RIGHT = 0.95;

interface Outcome extends PlantedCase {
  readonly trial: Trial;
  /** By file name. */
  readonly evidence: Readonly<Record<string, string>>;
}

/** Without the names of the machine's other processes. */
function anonymous(text: string): string {
  return text.replace(/"strangers":\[.*\]/, '"strangers":[]');
}

async function run(planted: PlantedCase, runDir: string): Promise<Outcome> {
  await timed([
    process.execPath,
    QUICGAP,
    "download",
    ...planted.flags.split(" "),
    "--rounds",
    "1",
    "--out",
    runDir,
  ]);
  const [trial] = readRun(runDir).trials;
  if (trial === undefined) throw new Error(`${planted.flags} gave no trial`);
  const folder = evidencePath(runDir, trial.id);
  const names = readdirSync(folder).filter((name) => name.endsWith(".json"));
  return {
    ...planted,
    trial,
    evidence: Object.fromEntries(
      names.map((name) => [name, anonymous(readFileSync(join(folder, name), "utf8"))]),
    ),
  };
}

function isRight({ cause, kind, trial: { bottleneck } }: Outcome): boolean {
  return bottleneck?.cause === cause && (kind === undefined || bottleneck.kind === kind);
}

/** With `QUICGAP_KEEP_PLANTED` set to a file, it saves the evidence there as the verdict's tests read it. */
export const plantedCases: Benchmark = async (folder) => {
  const outcomes: Outcome[] = [];
  for (const [index, planted] of PLANTED_CASES.entries())
    outcomes.push(await run(planted, join(folder, String(index))));
  const keptIn = process.env.QUICGAP_KEEP_PLANTED;
  if (keptIn) writeFileSync(keptIn, gzipSync(JSON.stringify(outcomes.map(({ trial: _, ...kept }) => kept))));

  const missed = outcomes.filter((outcome) => !isRight(outcome));
  const wrongCount = missed.filter(({ trial }) => trial.bottleneck?.cause !== "unknown").length;
  const rightCount = outcomes.length - missed.length;
  return [
    {
      what: "planted cases with the right verdict",
      measured: `${rightCount} of ${outcomes.length}`,
      goal: `${100 * LEAST_RIGHT}%`,
      met: rightCount >= LEAST_RIGHT * outcomes.length,
    },
    { what: "confidently wrong", measured: String(wrongCount), goal: "none", met: wrongCount === 0 },
    ...missed.map(({ flags, cause, trial: { bottleneck } }) => ({
      what: `${cause}: ${flags}`,
      measured: `${bottleneck?.cause}: ${bottleneck?.reason}`,
    })),
  ];
};
