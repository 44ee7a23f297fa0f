import type { Command } from "commander";
import type { Schema } from "../harness/study/study.js";
import { schemaOf } from "../harness/trial/catalog.js";
import { catalogFor } from "./catalog.js";
import type { ExplainFlags } from "./commands/explain.js";
import type { KneeFlags } from "./commands/knee.js";
import { addFactorFlags, factorFlagsOf } from "./study-flags.js";

const HEADING = "Factors (one level of each, but for --protocol):";

function addCommonFlags(command: Command, rounds: string, maxTime: string, jsonHelp: string): Command {
  return command
    .option("--set <name=level>", "set any factor; may repeat", (one: string, all: string[] = []) => [
      ...all,
      one,
    ])
    .option("--rounds <n>", "trials of each side of a comparison, 3 or more", rounds)
    .option("--max-time <duration>", "begin no further step that would end after this", maxTime)
    .option("--seed <n>", "for the order of trials, and for loss")
    .optionsGroup("Output:")
    .option("--out <dir>", "the folder for the result and its runs (default results/DATE-NAME)")
    .option("--json", jsonHelp);
}

/** Both commands choose the size themselves, unless it is given. */
function helpSchema(schema: Schema, defaults: Readonly<Record<string, string | null>>): Schema {
  return {
    ...schema,
    factors: schema.factors.flatMap((factor) => {
      const level = defaults[factor.name];
      return level === null ? [] : [level === undefined ? factor : { ...factor, defaults: [level] }];
    }),
  };
}

export function addInquiryCommands(program: Command, jsonHelp: string): void {
  const schema = schemaOf(catalogFor("download"));
  const size = "a few seconds' worth";

  const explain = program
    .command("explain")
    .description("name what holds a download back, and try the cures");
  addFactorFlags(explain, helpSchema(schema, { size, tuning: "stock" }), HEADING, "level")
    .optionsGroup("Search:")
    .option("--capture", "capture packets even where the link is the limit")
    .option("--profile", "profile both ends even where no CPU is the limit");
  addCommonFlags(explain, "3", "250s", jsonHelp).action(async (flags: ExplainFlags) =>
    (await import("./commands/explain.js")).explainCommand(factorFlagsOf(explain, schema), flags),
  );

  const knee = program.command("knee").description("find the link rate from which HTTP/3 falls behind");
  addFactorFlags(knee, helpSchema(schema, { size, link: null }), HEADING, "level")
    .optionsGroup("Search:")
    .option("--from <rate>", "the lowest rate to try", "100mbit")
    .option("--to <rate>", "the highest rate to try", "5gbit")
    .option("--behind <percent>", "how far behind counts", "5%");
  addCommonFlags(knee, "4", "10min", jsonHelp).action(async (flags: KneeFlags) =>
    (await import("./commands/knee.js")).kneeCommand(factorFlagsOf(knee, schema), flags),
  );
}
