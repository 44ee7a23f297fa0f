import type { Command } from "commander";
import { TRACE_KINDS } from "../harness/traces/built-in.js";
import { COLLECTIONS } from "../harness/traces/collections.js";
import { TRACE_FORMATS } from "../harness/traces/formats.js";
import type { JsonFlag } from "./program.js";

export interface ReadFlags extends JsonFlag {
  readonly traceFormat?: string;
  readonly traceUnit?: string;
}

export interface PlotFlags extends ReadFlags {
  readonly out?: string;
}

export interface ImportFlags extends ReadFlags {
  readonly name?: string;
  readonly force?: boolean;
}

export interface FetchFlags extends JsonFlag {
  readonly baseUrl?: string;
  readonly force?: boolean;
}

export interface SynthFlags extends JsonFlag {
  readonly seed: string;
  readonly duration?: string;
  readonly out?: string;
  readonly force?: boolean;
}

const SOURCE_HELP = "a file, a folder, or a name from `quicgap list`";
const FORCE_HELP = "replace other content of the same name";

function addReadFlags(command: Command): Command {
  return command
    .option("--trace-format <format>", `${TRACE_FORMATS.join(", ")} (default: told from the content)`)
    .option("--trace-unit <unit>", "the unit of the file's rates, such as kbit, mbit or MB/s");
}

export function addTraceCommands(program: Command, jsonHelp: string): void {
  const trace = program
    .command("trace")
    .description("describe, draw, import, fetch or synthesise link traces");

  addReadFlags(trace.command("info"))
    .description("say how a trace is read, and give its rates and outages")
    .argument("<file-or-name>", SOURCE_HELP)
    .action(async (source: string, flags: ReadFlags) =>
      (await import("./commands/trace-info.js")).traceInfoCommand(source, flags),
    );

  addReadFlags(trace.command("plot"))
    .description("draw a trace as SVG")
    .argument("<file-or-name>", SOURCE_HELP)
    .option("--out <file.svg>", "where to write it (default: the trace's name, here)")
    .action(async (source: string, flags: PlotFlags) =>
      (await import("./commands/trace-plot.js")).tracePlotCommand(source, flags),
    );

  addReadFlags(trace.command("import").alias("add"))
    .description("check a file or a folder of traces, and keep it under a name that --link takes")
    .argument("<file-or-dir>")
    .option("--name <name>", "what to call it (default: the name of the file or folder)")
    .option("--force", FORCE_HELP)
    .action(async (source: string, flags: ImportFlags) =>
      (await import("./commands/trace-import.js")).traceImportCommand(source, flags),
    );

  trace
    .command("fetch")
    .description("download real traces from their public home, and keep them under a name that --link takes")
    .argument("<collection>", COLLECTIONS.map(({ name }) => name).join(", "))
    .option("--base-url <url>", "a mirror of the collection's folder; the checksums stay the same")
    .option("--force", FORCE_HELP)
    .action(async (name: string, flags: FetchFlags) =>
      (await import("./commands/trace-fetch.js")).traceFetchCommand(name, flags),
    );

  trace
    .command("synth")
    .description("make a synthetic trace from a model fitted to the Lumos5G figures")
    .argument("<kind>", TRACE_KINDS.join(", "))
    .option("--seed <n>", "the same seed gives the same trace", "1")
    .option("--duration <duration>", "whole seconds, up to 500h (default: 800s walking, 250s driving)")
    .option("--out <file>", "where to write the CSV (default: stdout)")
    .option("--force", "replace a file that is not a synthetic trace")
    .action(async (kind: string, flags: SynthFlags) =>
      (await import("./commands/trace-synth.js")).traceSynthCommand(kind, flags),
    );

  for (const command of trace.commands) command.option("--json", jsonHelp);
}
