import { type Command, Option } from "commander";
import type { JsonFlag } from "./program.js";

export const DEFAULT_EVIDENCE = "2MB";

export interface ReportFlags extends JsonFlag {
  readonly compare?: string;
  readonly markdown?: boolean;
  /** True where no file is named. */
  readonly bundle?: string | true;
  readonly evidence?: string;
}

export function addReportCommand(program: Command, jsonHelp: string): void {
  program
    .command("report")
    .description("recompute a run's metrics, summary and report from its folder")
    .argument("<dir>")
    .option("--compare <factor>", "compare another factor than the study did")
    .addOption(new Option("--markdown", "print a summary to paste into a bug report").conflicts("json"))
    .option("--bundle [file]", "write a small archive to attach, without keys (default NAME.tar.gz)")
    .option("--evidence <size>", `the most raw evidence in the bundle, or none (default ${DEFAULT_EVIDENCE})`)
    .option("--json", jsonHelp)
    .action(async (dir: string, flags: ReportFlags) =>
      (await import("./commands/report.js")).reportCommand(dir, flags),
    );
}
