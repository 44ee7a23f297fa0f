import { EXIT, InputError, MachineError } from "../errors.js";
import { packagePath } from "../package-root.js";
import { describeExit } from "../process.js";
import type { Progress } from "../progress.js";
import { runChild } from "./child.js";
import { moduleCommand, type Python } from "./environment.js";

export const NOTEBOOKS_FOLDER = "notebooks";

/** Paths are relative to the folder `notebooks`. */
export interface WrittenNotebook {
  readonly name: string;
  /** The run within a suite; empty for the folder itself. */
  readonly run: string;
  readonly title: string;
  readonly html: string;
  readonly notebook: string;
  readonly figures: readonly string[];
  /** The user's edited notebooks, which stood where this one would have gone. */
  readonly kept: readonly string[];
  readonly error: string | null;
}

/** A line from `quicgap.publish`. */
interface Message {
  readonly stems?: readonly string[];
  readonly notebook?: WrittenNotebook;
  readonly error?: string;
}

/** Executes the notebooks that fit a run or a suite, and writes them into its folder. */
export function executeNotebooks(
  python: Python,
  dir: string,
  progress: Progress,
  signal: AbortSignal,
): Promise<WrittenNotebook[]> {
  return progress.step("executing the notebooks", async (detail) => {
    const written: WrittenNotebook[] = [];
    let pages: readonly string[] = [];
    let refusal: string | undefined;
    const onLine = (line: string): void => {
      const { stems, notebook, error }: Message = line.startsWith("{") ? JSON.parse(line) : {};
      pages = stems?.map((stem) => `${stem}.html`) ?? pages;
      refusal ??= error;
      if (notebook) written.push(notebook);
      detail(`${written.length} of ${pages.length} done`);
    };
    const command = moduleCommand(python, "quicgap.publish", packagePath("notebooks"), dir);
    const { status, log } = await runChild(command, { env: python.env, signal, onLine });
    if (status === 0) return written.sort((a, b) => pages.indexOf(a.html) - pages.indexOf(b.html));
    if (refusal === undefined) {
      throw new MachineError(
        describeExit("Python", status, log),
        "If its environment is damaged, `quicgap clean` removes it, and the next use builds a new one.",
      );
    }
    if (status === EXIT.badInput) throw new InputError(refusal);
    throw new MachineError(
      `the notebooks cannot be written: ${refusal}`,
      "Copy the run to a place where you may write.",
    );
  });
}
