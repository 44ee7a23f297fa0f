import { Command, Help, type Option } from "commander";
import { linkSchema } from "../harness/calibrate/schema.js";
import { packageVersion } from "../harness/package-root.js";
import { withVariantFactors } from "../harness/study/variant.js";
import { schemaOf } from "../harness/trial/catalog.js";
import { catalogs } from "./catalog.js";
import { addClusterCommands } from "./cluster-program.js";
import type { CalibrateFlags } from "./commands/calibrate.js";
import type { CaptureFlags } from "./commands/capture.js";
import type { SetupFlags } from "./commands/setup.js";
import { addContainerCommand } from "./container-program.js";
import { addHeaderFlag, type HeaderFlag, withHeaders } from "./header-flag.js";
import { addInquiryCommands } from "./inquiry-program.js";
import { explainMisplacedFlags } from "./misplaced-flags.js";
import { addNotebooksCommand } from "./notebooks-program.js";
import { addReportCommand } from "./report-program.js";
import { addServeCommand } from "./serve-program.js";
import { addSiteCommands } from "./site-program.js";
import { addFactorFlags, addStudyFlags, factorFlagsOf, type StudyCommandFlags } from "./study-flags.js";
import { addTraceCommands } from "./trace-program.js";

export interface JsonFlag {
  readonly json?: boolean;
}

const JSON_HELP = "print the result as JSON alone";

/** Writes a flag's default as those of the factors are written. */
function optionDescription(option: Option): string {
  return new Help().optionDescription(option).replace(/\(default: "(.*)"\)$/, "(default $1)");
}

/** Each command's code is loaded when it runs, which keeps `--help` quick. */
export function createProgram(): Command {
  const program = new Command("quicgap")
    .description("Is HTTP/3 slower than HTTP/2 here, and by how much?")
    .version(packageVersion())
    .exitOverride()
    .configureHelp({ optionDescription })
    .addHelpText(
      "after",
      "\nExit status: 0 done, 1 a trial failed, 2 bad input, 3 this machine lacks something, 4 a gate tripped.",
    );

  const workloads = catalogs.map((catalog) => ({ catalog, schema: withVariantFactors(schemaOf(catalog)) }));
  const schemas = workloads.map(({ schema }) => schema);
  for (const { catalog, schema } of workloads) {
    const command = program.command(schema.workload).description(schema.help);
    addFactorFlags(command, schema);
    explainMisplacedFlags(command, schemas);
    if (catalog.variant) addHeaderFlag(command);
    addStudyFlags(command, JSON_HELP).action(async (flags: StudyCommandFlags & HeaderFlag) => {
      const { workloadCommand } = await import("./commands/workload.js");
      await workloadCommand(catalog, factorFlagsOf(command, schema), withHeaders(flags));
    });
  }

  const study = program
    .command("study")
    .description("run a study or a suite of studies from a file, or a built-in one")
    .argument("<file-or-name>")
    .option("--only <names>", "of a suite, run these studies alone");
  explainMisplacedFlags(study, schemas);
  addStudyFlags(addHeaderFlag(study), JSON_HELP).action(
    async (source: string, flags: StudyCommandFlags & HeaderFlag) =>
      (await import("./commands/study.js")).studyCommand(source, withHeaders(flags)),
  );

  addHeaderFlag(program.command("resume"))
    .description("finish an interrupted run or suite")
    .argument("<dir>")
    .option("--json", JSON_HELP)
    .action(async (dir: string, flags: JsonFlag & HeaderFlag) =>
      (await import("./commands/resume.js")).resumeCommand(dir, withHeaders(flags)),
    );

  addClusterCommands(program, study, JSON_HELP);
  addReportCommand(program, JSON_HELP);
  addNotebooksCommand(program, JSON_HELP);

  program
    .command("compare")
    .description("set two runs side by side, cell by cell")
    .argument("<baseline-dir>")
    .argument("<candidate-dir>")
    .option("--json", JSON_HELP)
    .action(async (baseline: string, candidate: string, flags: JsonFlag) =>
      (await import("./commands/compare.js")).compareCommand(baseline, candidate, flags),
    );

  addInquiryCommands(program, JSON_HELP);

  program
    .command("capture")
    .description("read packet RTT and ACK figures from a pcap or pcapng file, for TCP and QUIC")
    .argument("<file>", "a capture taken at the sender, or - for standard input")
    .option("--keylog <file>", "the TLS keys that SSLKEYLOGFILE wrote, which QUIC's figures need")
    .option("--mss <bytes>", "the payload of a full TCP packet, for a capture that lacks the handshake")
    .option("--json", JSON_HELP)
    .action(async (file: string, flags: CaptureFlags) =>
      (await import("./commands/capture.js")).captureCommand(file, flags),
    );

  addTraceCommands(program, JSON_HELP);
  addSiteCommands(program, JSON_HELP);

  const calibrate = addFactorFlags(
    program.command(linkSchema.workload).description(linkSchema.help),
    linkSchema,
    "The link:",
    "level",
  );
  calibrate
    .optionsGroup("Measuring:")
    .option("--duration <duration>", "of each iperf3 test, in whole seconds", "5s")
    .option("--seed <n>", "for loss, jitter and a trace's offset")
    .option("--json", JSON_HELP)
    .action(async (flags: CalibrateFlags) =>
      (await import("./commands/calibrate.js")).calibrateCommand(factorFlagsOf(calibrate, linkSchema), flags),
    );

  program
    .command("list")
    .description("list the workloads, clients, servers, factors, metrics, studies, links, traces and sites")
    .option("--json", JSON_HELP)
    .action(async (flags: JsonFlag) => (await import("./commands/list.js")).listCommand(flags));

  program
    .command("doctor")
    .description("check this machine, and name the cure for whatever it lacks")
    .option("--json", JSON_HELP)
    .action(async (flags: JsonFlag) => (await import("./commands/doctor.js")).doctorCommand(flags));

  program
    .command("setup")
    .description("build the toolbox now, rather than when a study first needs it")
    .argument("[programs...]", "clients and servers; by default what `study first-look` needs")
    .option("--all", "every client and server, in every build, and what --capture and --profile need")
    .option(
      "--export <file>",
      "then freeze the toolbox in a .tar.gz: the named programs, or all that is built",
    )
    .option("--import <file>", "take the toolbox from such a file, with no network")
    .option("--replace", "let --import discard the cache's own builds of the same layers")
    .option("--json", JSON_HELP)
    .action(async (names: string[], flags: SetupFlags) =>
      (await import("./commands/setup.js")).setupCommand(names, flags),
    );

  program
    .command("clean")
    .description("delete the toolbox and all else in the cache; runs are not touched")
    .option("--json", JSON_HELP)
    .action(async (flags: JsonFlag) => (await import("./commands/clean.js")).cleanCommand(flags));

  addServeCommand(program, JSON_HELP);
  addContainerCommand(program, createProgram);

  return program;
}
