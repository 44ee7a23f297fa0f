import { join } from "node:path";
import { InputError } from "../errors.js";
import type { Progress } from "../progress.js";
import { readRun } from "../results/folder.js";
import type { Run } from "../results/run.js";
import { estimate, requireDisk } from "../run/estimate.js";
import { execute } from "../run/execute.js";
import { extrasHtml, extrasText } from "../run/exhibits.js";
import { type Job, jobOf } from "../run/job.js";
import { publish } from "../run/publish.js";
import type { Summary } from "../stats/summary.js";
import type { Levels } from "../study/factor.js";
import type { Level, Study } from "../study/study.js";
import { mean } from "../trial/reading.js";
import type { Block } from "./account.js";
import type { Answer, Ask, Question, Result } from "./inquiry.js";

const METRIC = "goodputMbps";
/** The key of the sides, where they are not simply the protocols. */
const CHANGE = "change";

/** An ordinary study, which `report` and `resume` open as any other. `own` is the user's cell. */
function studyOf(base: Study, own: Levels, question: Question, number: number): Study {
  const { sides, title, rounds, capture, profile } = question;
  const names = [...new Set(sides.flatMap(({ sets }) => Object.keys(sets)))];
  const varying = names.filter((name) => new Set(sides.map(({ sets }) => sets[name])).size > 1);
  const byProtocol = sides.every(({ name, sets }) => name === sets.protocol);
  const factors: Record<string, readonly Level[]> = { ...base.factors };
  for (const name of names) factors[name] = [...new Set(sides.flatMap(({ sets }) => sets[name] ?? []))];
  if (!byProtocol) {
    // A named level has to set something, and the first side may differ from the others only by what it lacks.
    const moved = [...new Set(["protocol", ...varying])];
    for (const name of moved) delete factors[name];
    factors[CHANGE] = sides.map(({ name, sets }) => ({
      name,
      sets: Object.fromEntries(Object.entries({ ...own, ...sets }).filter(([key]) => moved.includes(key))),
    }));
  }
  const { workload, margin } = base;
  return {
    ...{ title, workload, factors, compare: byProtocol ? "protocol" : CHANGE, rounds, margin },
    ...{ metric: [METRIC], failOn: [], ...(capture && { capture }), ...(profile && { profile }) },
    // A confirmation has to meet other losses and other parts of a trace than the rounds that it confirms.
    seed: (base.seed + number) % 2 ** 32,
  };
}

function answerOf({ sides }: Question, folder: string, run: Run, summary: Summary): Answer {
  const measured = run.trials.filter(({ purpose }) => purpose === "measure");
  const of = (side: string | undefined) => (each: { factors: Levels }) =>
    each.factors[summary.compare] === side;
  const results = sides.map(({ name }): Result => {
    const cell = summary.cells.find(of(name));
    const {
      n = 0,
      ratio,
      ci95 = null,
    } = summary.comparisons.find(({ candidate, metric }) => candidate === name && metric === METRIC) ?? {};
    return {
      name,
      goodputMbps: cell?.metrics[METRIC]?.mean ?? null,
      gain: ratio ? { n, ratio, ci95 } : null,
      bottleneck: cell?.bottleneck ?? null,
      errors: [...new Set(run.trials.filter(of(name)).flatMap(({ error }) => error ?? []))],
    };
  });
  const ofLast = measured.filter(of(sides.at(-1)?.name));
  return {
    folder,
    results,
    verdicts: ofLast.flatMap(({ bottleneck }) => bottleneck ?? []),
    warnings: [
      ...run.header.environment.fidelityNotes,
      ...(run.header.setup.standIns ?? []),
      ...new Set(measured.flatMap(({ warnings }) => warnings)),
    ],
    trialMs: mean(ofLast.map(({ elapsedMs }) => elapsedMs)),
  };
}

export interface Asker {
  readonly ask: Ask;
  /** What the extra trials of a question show, by its folder. */
  exhibitsIn(folder: string | null): Block[];
  failedCount(): number;
}

/** Runs each question in a numbered folder of its own within `dir`. The machine is claimed. */
export function askerIn(dir: string, base: Job, progress: Progress, stop: AbortSignal): Asker {
  const jobs = new Map<string, Job>();
  let failedCount = 0;
  return {
    async ask(question) {
      const number = jobs.size + 1;
      const folder = `${String(number).padStart(2, "0")}-${question.name}`;
      const runDir = join(dir, folder);
      const job = jobOf(
        studyOf(base.study, base.plan.cells.at(-1)?.settings ?? {}, question, number),
        base.catalog,
      );
      const [unsupported] = job.plan.unsupported;
      if (unsupported) throw new InputError(`${question.title} is not possible: ${unsupported.reason}`);
      jobs.set(folder, job);
      requireDisk(estimate(job), runDir);
      progress.say(question.title);
      await execute(job, runDir, undefined, progress, stop);
      const run = readRun(runDir);
      const summary = await publish(job, runDir, run);
      const [declined] = summary.unsupported;
      if (declined) throw new InputError(`${question.title} is not possible: ${declined.reason}`);
      failedCount += summary.trials.failed;
      return answerOf(question, folder, run, summary);
    },
    exhibitsIn(folder) {
      const job = jobs.get(folder ?? "");
      if (folder === null || job === undefined) return [];
      const runDir = join(dir, folder);
      const run = readRun(runDir);
      const text = extrasText(job, runDir, run).trimEnd().split("\n");
      return [{ kind: "drawn", text, html: extrasHtml(job, runDir, run) }];
    },
    failedCount: () => failedCount,
  };
}
