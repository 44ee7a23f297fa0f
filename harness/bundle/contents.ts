import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { RUN_FILES } from "../results/files.js";
import type { Trial } from "../results/trial.js";
import { encodingOf } from "../saved-file.js";
import { studyFileText } from "../study/restate.js";
import { parseCopyPath } from "../traces/copy-path.js";
import { fillBudget } from "./budget.js";
import { withoutOtherPrograms } from "./other-programs.js";
import { PlainFiles } from "./plain-files.js";
import { type OpenRun, redactedRun, redactedTrial } from "./redacted-run.js";
import { type Redact, redactedFile } from "./redaction.js";
import { type Wish, wishesOf } from "./wishes.js";

/** A program that is told to be verbose may write these to its log. */
const SECRET = /PRIVATE KEY-----|(?:CLIENT_RANDOM|_SECRET(?:_\d+)?) [\da-f]{64} /i;

export interface Tally {
  files: number;
  bytes: number;
}

/** What a bundle holds of its runs' folders, and what it lacks. */
export interface Manifest {
  readonly runs: number;
  readonly trials: number;
  readonly traces: number;
  readonly evidence: Tally & { readonly trials: number; readonly budgetBytes: number };
  readonly leftOut: {
    /** Evidence that a larger budget would take. */
    readonly overBudget: Tally;
    /** By name: evidence that no bundle takes. */
    readonly withheld: readonly string[];
    /** Those that are missing, or hold a path or name of the machine. */
    readonly traces: readonly string[];
    /** Links to the user's files. */
    readonly inputs: number;
  };
}

export interface Contents {
  /** By path within the bundle's folder. The files that `publish` derives are not among them. */
  readonly files: ReadonlyMap<string, string | Buffer>;
  readonly manifest: Manifest;
}

function evidencePath({ name }: Pick<OpenRun, "name">, { id }: Trial, file = ""): string {
  return join(name, RUN_FILES.raw, id, file);
}

function ownFiles(open: OpenRun, redact: Redact): [string, string][] {
  const { header, trials } = redactedRun(open.run, redact);
  const name = redact(open.name);
  return [
    [join(name, RUN_FILES.header), `${JSON.stringify(header, null, 2)}\n`],
    [join(name, RUN_FILES.trials), trials.map((trial) => `${JSON.stringify(trial)}\n`).join("")],
    [join(name, RUN_FILES.study), studyFileText(header.study)],
  ];
}

/** By the header's records, since the folder may hold other things of the user's. */
function tracePaths({ name, run: { header } }: OpenRun): string[] {
  const paths = [
    ...(header.traces ?? []).map(({ path }) => path),
    ...(header.unsupported ?? []).flatMap(({ settings }) => settings.link ?? []),
  ];
  return [...new Set(paths)].filter((path) => parseCopyPath(path)).map((path) => join(name, path));
}

/** A trace is known by its hash, so it goes in unchanged or not at all. */
function isAnonymous(trace: Buffer, redact: Redact): boolean {
  const text = new TextDecoder(encodingOf(trace)).decode(trace);
  return redact(text) === text;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function chosenEvidence(runs: readonly OpenRun[], folder: PlainFiles, budgetBytes: number, redact: Redact) {
  const lotsOf = (open: OpenRun, wishes: readonly Wish[]): string[][] =>
    wishes.map(({ trials, files }) =>
      trials.flatMap((trial) => files.map((file) => evidencePath(open, trial, file))),
    );
  const wishes = runs.map((open) => ({ open, ...wishesOf(open) }));
  const stages = (["failures", "typical", "rest"] as const).map((stage) =>
    wishes.map((each) => lotsOf(each.open, each[stage])),
  );
  const allowed = new Set(stages.flat(3));
  const chosen = fillBudget(stages, budgetBytes, {
    sizeOf: (path) => folder.sizeOf(path),
    contentOf(path) {
      const stored = folder.read(path)?.toString("utf8");
      const text = stored && withoutOtherPrograms(path, stored);
      if (text !== undefined && !SECRET.test(text)) return Buffer.from(redactedFile(path, text, redact));
      allowed.delete(path);
      return undefined;
    },
  });
  return { chosen, allowed };
}

/** Of the runs in `dir`, with no more than `budgetBytes` of evidence. */
export function contentsOf(
  dir: string,
  runs: readonly OpenRun[],
  budgetBytes: number,
  redact: Redact,
): Contents {
  const folder = new PlainFiles(dir);
  const files = new Map<string, string | Buffer>(runs.flatMap((open) => ownFiles(open, redact)));

  const traces = runs.flatMap(tracePaths);
  const lostTraces: string[] = [];
  for (const path of traces) {
    const bytes = folder.read(path);
    if (bytes && isAnonymous(bytes, redact)) files.set(redact(path), bytes);
    else lostTraces.push(path);
  }

  const { chosen, allowed } = chosenEvidence(runs, folder, budgetBytes, redact);
  const evidence = { files: 0, bytes: 0, trials: 0, budgetBytes };
  const overBudget = { files: 0, bytes: 0 };
  const withheld = new Set<string>();
  for (const open of runs) {
    for (const trial of open.run.trials) {
      const paths = namesIn(join(dir, evidencePath(open, trial))).map((file) =>
        evidencePath(open, trial, file),
      );
      if (paths.some((path) => chosen.has(path))) evidence.trials++;
      const target = redactedTrial(trial, redact);
      for (const path of paths) {
        const content = chosen.get(path);
        const bytes = content?.length ?? (allowed.has(path) ? folder.sizeOf(path) : undefined);
        if (content) files.set(evidencePath({ name: redact(open.name) }, target, basename(path)), content);
        if (bytes === undefined) withheld.add(basename(path));
        else count(content ? evidence : overBudget, bytes);
      }
    }
  }
  const total = (of: (open: OpenRun) => number): number => runs.reduce((sum, open) => sum + of(open), 0);
  return {
    files,
    manifest: {
      runs: runs.length,
      trials: total(({ run }) => run.trials.length),
      traces: traces.length - lostTraces.length,
      evidence,
      leftOut: {
        overBudget,
        withheld: [...withheld].sort(),
        traces: lostTraces,
        inputs: total(({ run }) => run.header.inputs?.length ?? 0),
      },
    },
  };
}

function count(tally: Tally, bytes: number): void {
  tally.files++;
  tally.bytes += bytes;
}
