import type { Command } from "commander";
import type { JsonFlag } from "./program.js";

export interface ReportFlags extends JsonFlag {
  readonly compare?: string;
}

export function addReportCommand(program: Command, jsonHelp: string): void {
  program
    .command("report")
    .description("recompute a run's metrics, summary and report from its folder")
    .argument("<dir>")
    .option("--compare <factor>", "compare another factor than the study did")
    .option("--json", jsonHelp)
    .action(async (dir: string, flags: ReportFlags) =>
      (await import("./commands/report.js")).reportCommand(dir, flags),
    );
}
