import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { evidencePath } from "../harness/results/evidence.js";
import { RUN_FILES } from "../harness/results/files.js";
import { readRun } from "../harness/results/folder.js";
import { trialId } from "../harness/study/rounds.js";
import { type Benchmark, QUICGAP, timed, under } from "./figure.js";

const TRIALS = 10_000;

/** A synthetic run: the trials of a real one, evidence and all, over and over. */
function multiply(from: string, to: string): void {
  const { header, trials } = readRun(from);
  const copies = Math.ceil(TRIALS / trials.length);
  mkdirSync(to);
  const lines = Array.from({ length: copies }, (_, copy) =>
    trials.map((trial) => {
      const round = trial.round + copy * header.study.rounds;
      const id = trialId(trial, round, trial.purpose);
      cpSync(evidencePath(from, trial.id), evidencePath(to, id), { recursive: true });
      return `${JSON.stringify({ ...trial, id, round })}\n`;
    }),
  );
  writeFileSync(join(to, RUN_FILES.trials), lines.flat().join(""));
  const study = { ...header.study, rounds: copies * header.study.rounds };
  writeFileSync(join(to, RUN_FILES.header), JSON.stringify({ ...header, study }));
}

export const largeReport: Benchmark = async (folder) => {
  const [small, large, peak] = [join(folder, "small"), join(folder, "large"), join(folder, "peak")];
  await timed([process.execPath, QUICGAP, "study", "first-look", "--rounds", "2", "--out", small]);
  multiply(small, large);
  await timed(["sync"]);
  const notePeak = `import fs from "node:fs";
    process.on("exit", () => fs.writeFileSync(process.env.PEAK, String(process.resourceUsage().maxRSS)));`;
  const argv = [
    process.execPath,
    "--import",
    `data:text/javascript,${encodeURIComponent(notePeak)}`,
    QUICGAP,
  ];
  const seconds = await timed([...argv, "report", large], { env: { ...process.env, PEAK: peak } });
  const what = `report on ${TRIALS} trials with their evidence`;
  return [
    under(what, seconds, 10, "s"),
    under(`${what}, peak memory`, (Number(readFileSync(peak, "utf8")) * 1024) / 1e6, 500, "MB"),
  ];
};
