import { type Command, Option } from "commander";
import type { Factor } from "../harness/study/factor.js";
import { familyPattern } from "../harness/study/families.js";
import type { StudyOptions } from "../harness/study/from-flags.js";
import type { Schema } from "../harness/study/study.js";
import { addEndsFlags } from "./ends.js";

export interface StudyCommandFlags extends StudyOptions {
  readonly set?: readonly string[];
  readonly shard?: string;
  readonly out?: string;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

/** A list flag given twice has the levels of both. */
function joined(list: string, earlier: string | undefined): string {
  return earlier === undefined ? list : `${earlier},${list}`;
}

export function factorHelp({ help, choices, defaults, only, files }: Factor): string {
  const facts = [
    choices && `one of ${choices.join(", ")}`,
    files?.words?.length && `a file, or one of ${files.words.join(", ")}`,
    defaults.length > 0 && `default ${defaults.join(",")}`,
    only && `needs ${only.needs}`,
  ].filter(Boolean);
  return facts.length === 0 ? help : `${help} (${facts.join("; ")})`;
}

function gathered(word: string, earlier: string | undefined): string {
  return [earlier, word.replaceAll(",", "\\,")].filter(Boolean).join(" ");
}

function flagOf(factor: Factor, value = "levels"): Option {
  if (factor.gathers) return new Option(`--${factor.name} <text>`, factorHelp(factor)).argParser(gathered);
  return new Option(`--${factor.name} <${value}>`, factorHelp(factor)).argParser(joined);
}

function isDotted(factor: Factor): boolean {
  return factor.name.includes(".");
}

export function addFactorFlags(
  command: Command,
  schema: Schema,
  heading = "Factors (a comma list sweeps one):",
  value: "levels" | "level" = "levels",
): Command {
  command.optionsGroup(heading);
  for (const factor of schema.factors) {
    // Even a command that sweeps nothing sets protocols against each other.
    if (!isDotted(factor)) command.addOption(flagOf(factor, factor.name === "protocol" ? "levels" : value));
  }
  const settings = [
    ...schema.factors.filter(isDotted).map((factor) => [factor.name, factorHelp(factor)]),
    ...(schema.families ?? []).map((family) => [familyPattern(family), family.help]),
  ].map(([name, help]) => `  ${name}\n      ${help}`);
  return settings.length === 0
    ? command
    : command.addHelpText("after", ["", "Factors for --set:", ...settings].join("\n"));
}

/** What the user typed for each factor, by its name. */
export function factorFlagsOf(command: Command, schema: Schema): Record<string, string> {
  return Object.fromEntries(
    schema.factors.flatMap((factor) => {
      const list: unknown = command.getOptionValue(flagOf(factor).attributeName());
      return typeof list === "string" ? [[factor.name, list]] : [];
    }),
  );
}

export function addStudyFlags(command: Command, jsonHelp: string): Command {
  return addEndsFlags(command)
    .optionsGroup("Study:")
    .option(
      "--set <name=levels>",
      "set or sweep any factor; may repeat",
      (one: string, all: string[] = []) => [...all, one],
    )
    .option(
      "--compare <factor>",
      "the factor to compare; its first level is the baseline (default protocol; for tunnel, via)",
    )
    .option("--rounds <n>", "trials of each cell (default 5; with --precision, the most, default 50)")
    .option("--precision <percent>", "stop once the intervals are this narrow on each side")
    .option("--max-time <duration>", "stop after the round in which this much time has passed")
    .option("--metric <names>", "what the headline, --precision and --fail-on look at", joined)
    .option("--margin <percent>", "a difference within this is called equivalent (default 2%)")
    .option(
      "--fail-on <verdicts>",
      "exit with 4 on these verdicts: worse, or strictly worse,undecided",
      joined,
    )
    .option("--seed <n>", "for the order of trials (default: follows from the study)")
    .option("--capture", "add a trial of each cell that captures packets: packet RTT, ACKs, bursts")
    .option("--profile", "add a trial of each cell under perf: CPU by stage, flame graphs")
    .option("--qlog", "add a trial of each cell in which the stacks that can write qlog do so")
    .option("--extra-rounds <n>", "how many such trials each cell gets (default 1)")
    .option("--shard <i/n>", "run the i-th of n parts of the study; `merge` joins them")
    .optionsGroup("Output:")
    .option("--title <text>", "a heading for the report")
    .option("--out <dir>", "the run's folder (default results/DATE-NAME)")
    .option("--dry-run", "print the cells, time and disk, and run nothing")
    .option("--json", jsonHelp);
}
