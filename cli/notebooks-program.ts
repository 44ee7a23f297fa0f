import type { Command } from "commander";
import type { JsonFlag } from "./program.js";

export interface NotebooksFlags extends JsonFlag {
  readonly open?: boolean;
}

export function addNotebooksCommand(program: Command, jsonHelp: string): void {
  program
    .command("notebooks")
    .description(
      "execute the Jupyter notebooks that fit a run, and write them with PDF figures to DIR/notebooks",
    )
    .argument("<dir>", "a run, or a suite of runs")
    .option("--open", "then start JupyterLab on them")
    .option("--json", jsonHelp)
    .action(async (dir: string, flags: NotebooksFlags) =>
      (await import("./commands/notebooks.js")).notebooksCommand(dir, flags),
    );
}
