import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { EXIT, ExplainedError, InputError, MachineError, messageOf } from "../harness/errors.js";
import type { Account } from "../harness/inquiry/account.js";
import { accountPage } from "../harness/inquiry/account-page.js";
import { accountText } from "../harness/inquiry/account-text.js";
import { type Asker, askerIn } from "../harness/inquiry/asker.js";
import { FEWEST_ROUNDS } from "../harness/inquiry/step.js";
import { claimMachine, prepareMachine } from "../harness/machine/prepare.js";
import { writeAtomically } from "../harness/results/atomic-write.js";
import { RUN_FILES } from "../harness/results/files.js";
import { requireFreshFolder } from "../harness/results/folder.js";
import { type Job, jobOf, layersOf } from "../harness/run/job.js";
import { traceRecords } from "../harness/run/trace-copies.js";
import type { Levels } from "../harness/study/factor.js";
import { factorsFromSet, studyFromFlags } from "../harness/study/from-flags.js";
import { varyingFactors } from "../harness/study/naming.js";
import type { ExtraOptions } from "../harness/study/purposes.js";
import { quoted } from "../harness/study/quoted.js";
import { schemaOf } from "../harness/trial/catalog.js";
import { catalogFor } from "./catalog.js";
import { watchForInterruption } from "./interruption.js";
import { printResult } from "./output.js";
import { defaultRunDir, shownPath, userPath } from "./paths.js";
import { terminalProgress } from "./terminal-progress.js";
import { traceReadings } from "./trace-readings.js";

export interface InquiryFlags {
  readonly set?: readonly string[];
  readonly rounds: string;
  readonly maxTime: string;
  readonly seed?: string;
  readonly out?: string;
  readonly json?: boolean;
}

/** The one download that `explain` or `knee` is about. */
export interface Subject {
  readonly command: string;
  readonly job: Job;
  /** Of the last protocol. */
  readonly settings: Levels;
  readonly protocols: readonly string[];
  readonly keepsSize: boolean;
  readonly rounds: number;
  /** The extra trials that it may need. Their layers are built before its time begins. */
  readonly extras?: ExtraOptions;
}

export function isGiven(name: string, factors: Levels, flags: InquiryFlags): boolean {
  return name in factors || factorsFromSet(flags.set ?? []).some(({ key }) => key.text === name);
}

/** `defaults` stand for the factors that the user did not give. */
export function subjectOf(command: string, given: Levels, defaults: Levels, flags: InquiryFlags): Subject {
  const catalog = catalogFor("download");
  const unset = Object.entries(defaults).filter(([name]) => !isGiven(name, given, flags));
  const { rounds, maxTime, seed } = flags;
  const study = studyFromFlags(schemaOf(catalog), {
    factors: { ...given, ...Object.fromEntries(unset) },
    set: flags.set ?? [],
    options: { rounds, maxTime, seed },
    folder: userPath("."),
  });
  if (study.rounds < FEWEST_ROUNDS)
    throw new InputError(`--rounds: ${quoted(rounds)} is too few: an interval needs ${FEWEST_ROUNDS}`);
  const job = jobOf(study, catalog);
  const { cells, unsupported } = job.plan;
  const [swept] = varyingFactors([...cells, ...unsupported]).filter((name) => name !== "protocol");
  if (swept !== undefined) {
    throw new InputError(
      `${command} looks at one download, and these flags name several: they differ in ${quoted(swept)}`,
      "Give one level of each factor, each protocol once, and one trace of a group.",
    );
  }
  const settings = cells.at(-1)?.settings;
  if (settings === undefined || unsupported.length > 0)
    throw new InputError(`this download cannot be run: ${unsupported[0]?.reason}`);
  const protocols = cells.map((cell) => cell.settings.protocol ?? "");
  return {
    command,
    job,
    settings,
    protocols,
    keepsSize: isGiven("size", given, flags),
    rounds: study.rounds,
  };
}

export interface Inquiring extends Asker {
  readonly dir: string;
  readonly stop: AbortSignal;
  timeLeftMs(): number;
}

export interface Finding {
  readonly data: object;
  readonly account: Account;
  /** The band to shade in its charts, as a fraction. */
  readonly margin: number;
}

function freshFolder(command: string, out: string | undefined): string {
  const dir = out === undefined ? defaultRunDir(command) : userPath(out);
  if (existsSync(`${dir}/`) && readdirSync(dir).length > 0)
    throw new InputError(`"${dir}" is not empty`, "Choose another folder with --out.");
  requireFreshFolder(dir);
  return dir;
}

/** Claims the machine, lets `inquire` ask its questions, then saves and prints what it found. */
export async function runInquiry(
  { command, job, extras }: Subject,
  flags: InquiryFlags,
  inquire: (inquiring: Inquiring) => Promise<Finding>,
): Promise<void> {
  freshFolder(command, flags.out);
  for (const line of traceReadings(traceRecords(job.plan))) terminalProgress.say(line);
  const stop = watchForInterruption();
  using _machine = await claimMachine(terminalProgress, stop);
  // Chosen again, since the run that this one waited for may have taken it.
  const dir = freshFolder(command, flags.out);
  await prepareMachine(layersOf({ ...job, study: { ...job.study, ...extras } }), terminalProgress, stop);
  const endMs = performance.now() + 1000 * (job.study.maxTimeS ?? Infinity);
  const asker = askerIn(dir, job, terminalProgress, stop);
  try {
    const timeLeftMs = (): number => endMs - performance.now();
    const { data, account, margin } = await inquire({ ...asker, dir, stop, timeLeftMs });
    const report = join(dir, RUN_FILES.report);
    mkdirSync(dir, { recursive: true });
    writeAtomically(join(dir, `${command}.json`), `${JSON.stringify(data, null, 2)}\n`);
    writeAtomically(report, accountPage(account, margin));
    printResult(
      flags.json,
      { ...data, runDir: dir },
      () => `${accountText(account)}\nReport: ${shownPath(report)}`,
    );
    process.exitCode = asker.failedCount() > 0 ? EXIT.trialFailed : EXIT.done;
  } catch (thrown) {
    const first = thrown instanceof Error && "suppressed" in thrown ? thrown.suppressed : thrown;
    const error =
      first instanceof ExplainedError ? first : new MachineError(`${command} broke off: ${messageOf(first)}`);
    if (existsSync(dir))
      error.hints.push(`The runs so far are kept in ${shownPath(dir)}, and \`quicgap report\` opens each.`);
    throw error;
  }
}
