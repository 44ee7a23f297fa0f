import { CommanderError } from "commander";
import { EXIT, ExplainedError } from "../harness/errors.js";
import { watchNewFiles } from "../harness/machine/hand-over.js";
import { isInImage } from "../harness/toolbox/image-layers.js";
import { createProgram } from "./program.js";

/** Neither the user's fault nor the machine's; EX_SOFTWARE in sysexits.h. */
const EXIT_BUG = 70;

function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  // A clean-up that fails must not hide what went wrong first.
  if (error instanceof Error && "suppressed" in error) return explain(error.suppressed);
  if (error instanceof ExplainedError) {
    process.stderr.write([`error: ${error.message}\n`, ...error.hints.map((hint) => `  ${hint}\n`)].join(""));
    return error.exitStatus;
  }
  console.error("error: quicgap itself failed; please report this\n", error);
  return EXIT_BUG;
}

// A closed terminal or pipe is no reason to lose a run.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

if (isInImage()) process.on("exit", watchNewFiles(process.cwd()));

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = explain(error);
}
