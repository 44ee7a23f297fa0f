import type { Command } from "commander";
import { linkSchema } from "../harness/calibrate/schema.js";
import { tuningFactor } from "../harness/lab/tuning.js";
import type { Offering } from "../harness/serve/offering.js";
import type { Schema } from "../harness/study/study.js";
import { downloadOffering } from "../workloads/download/offering.js";
import { videoOffering } from "../workloads/video/offering.js";
import { webOffering } from "../workloads/web/offering.js";
import type { JsonFlag } from "./program.js";
import { addFactorFlags, factorFlagsOf } from "./study-flags.js";

const offerings: readonly Offering[] = [downloadOffering, videoOffering, webOffering];

export interface ServeFlags extends JsonFlag {
  readonly listen: string;
  readonly port?: string;
  readonly name?: string;
  readonly cert?: string;
  readonly key?: string;
  readonly tuning?: string;
  readonly link?: string;
  readonly rtt?: string;
}

export function addServeCommand(program: Command, jsonHelp: string): void {
  const content: Schema = { ...linkSchema, factors: offerings.flatMap(({ factors }) => factors) };
  const command = program
    .command("serve")
    .description("host files, video and mirrors over HTTP/2 and HTTP/3, for a phone or another machine");
  addFactorFlags(
    command,
    content,
    "Content (the kinds that you name, or else all three; each takes a comma list):",
  )
    .optionsGroup("Server:")
    .option("--listen <address>", "the IP address to listen on", "0.0.0.0")
    .option("--port <port>", "for TCP and UDP (default 443, or 8443 where that needs root)")
    .option("--name <names>", "the names and addresses by which clients reach it (default: this machine's)")
    .option("--cert <file>", "your own certificate chain for those names, in PEM")
    .option("--key <file>", "its key")
    .option("--tuning <tuning>", `${tuningFactor.help} (default fair)`)
    .option("--link <rate>", "the rate that fair tuning sizes buffers for; nothing is shaped (default 1gbit)")
    .option("--rtt <time>", "the round trip that it sizes them for (default 20ms)")
    .option("--json", jsonHelp)
    .action(async (flags: ServeFlags) =>
      (await import("./commands/serve.js")).serveCommand(offerings, factorFlagsOf(command, content), flags),
    );
}
