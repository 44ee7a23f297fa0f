import { accessSync, closeSync, constants, openSync, readSync, statSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { InputError, MachineError } from "../../../harness/errors.js";
import { packagePath } from "../../../harness/package-root.js";
import { readFailureOf } from "../../../harness/saved-file.js";
import { quoted } from "../../../harness/study/quoted.js";

const HEAD_BYTES = 1024;
const KINDS = "A rule is a .js, .mjs or .cjs module, a .py script, or an executable program.";

interface Shebang {
  readonly interpreter: string;
  /** Linux passes all the rest of the line as one argument. */
  readonly argument: string | undefined;
}

export function isModule(path: string): boolean {
  return /\.[cm]?js$/.test(path);
}

function headOf(path: string, rule: string): Buffer {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new InputError(`${rule} is a folder`, KINDS);
    if (!stats.isFile()) throw new InputError(`${rule} is not a regular file`, KINDS);
    if (stats.size === 0) throw new InputError(`${rule} is empty`);
    const head = Buffer.alloc(HEAD_BYTES);
    const descriptor = openSync(path, "r");
    try {
      return head.subarray(0, readSync(descriptor, head));
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`cannot read ${rule}: ${readFailureOf(error)}`);
  }
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function canRun(program: string, folder: string): boolean {
  const places = program.includes("/")
    ? [program]
    : (process.env.PATH ?? "").split(delimiter).map((place) => join(place, program));
  return places.some((place) => isExecutable(resolve(folder, place)));
}

function shebangIn(text: string): Shebang | undefined {
  const [, interpreter, argument] = /^\uFEFF?#![ \t]*(\S+)(.*)/.exec(text) ?? [];
  return interpreter === undefined ? undefined : { interpreter, argument: argument?.trim() || undefined };
}

function checkInterpreter({ interpreter, argument }: Shebang, path: string, rule: string): void {
  const isLookedUp = basename(interpreter) === "env" && argument !== undefined && !argument.startsWith("-");
  const missing = [interpreter, ...(isLookedUp ? [argument] : [])].find((one) => !canRun(one, dirname(path)));
  if (missing === undefined) return;
  throw new InputError(
    `the #! line of ${rule} names ${quoted(missing)}, which is not a program on this machine`,
    /\s/.test(missing) ? "Write `env -S` to pass arguments." : "Install it, or correct the line.",
  );
}

function pythonCommand(path: string, text: string, rule: string): string[] {
  const shebang = isExecutable(path) ? shebangIn(text) : undefined;
  if (shebang === undefined) {
    if (canRun("python3", dirname(path))) return ["python3", "-u", path];
    throw new MachineError(`${rule} needs python3, which is not on the PATH`, "Install Python 3.");
  }
  checkInterpreter(shebang, path, rule);
  // Not left to the kernel, which would trip over a byte-order mark or a carriage return.
  const { interpreter, argument } = shebang;
  return ["env", "PYTHONUNBUFFERED=1", interpreter, ...(argument === undefined ? [] : [argument]), path];
}

function programCommand(path: string, text: string, rule: string): string[] {
  if (!isExecutable(path)) {
    throw new InputError(`${rule} is not executable`, KINDS, "If it is a program, run `chmod +x` on it.");
  }
  if (text.startsWith("\uFEFF#!")) {
    throw new InputError(
      `${rule} has a byte-order mark before its #! line`,
      "Save it as UTF-8 without a BOM.",
    );
  }
  if (/^#!.*\r/.test(text)) {
    throw new InputError(
      `the #! line of ${rule} has a Windows line ending (CRLF)`,
      "Save it with LF endings.",
    );
  }
  const shebang = shebangIn(text);
  if (shebang !== undefined) checkInterpreter(shebang, path, rule);
  else if (!text.includes("\0")) {
    throw new InputError(
      `${rule} has no #! line`,
      "Name its interpreter in the first line, as in #!/bin/sh.",
    );
  }
  return [path];
}

/** The argv that runs the rule at an absolute path. */
export function commandFor(path: string, shownAs: string): string[] {
  const rule = `the rule ${quoted(shownAs)}`;
  const head = headOf(path, rule);
  const text = head.toString("utf8");
  if (/\.([cm]?ts|tsx)$/.test(path) && !(isExecutable(path) && text.startsWith("#!"))) {
    throw new InputError(`${rule} is TypeScript`, "Compile it, and give the .js file.");
  }
  if (["fffe", "feff"].includes(head.toString("hex", 0, 2))) {
    throw new InputError(`${rule} is saved as UTF-16`, "Save it as UTF-8.");
  }
  if (isModule(path)) return [process.execPath, packagePath("workloads/video/rules/module-host.js"), path];
  return path.endsWith(".py") ? pythonCommand(path, text, rule) : programCommand(path, text, rule);
}
