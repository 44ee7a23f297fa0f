/**
 * Where a run keeps its link to a file that is too large to copy, relative to its folder: `inputs/HASH/NAME`.
 * This is also the file's level, so a study holds no path of the machine.
 */
export interface InputLevel {
  readonly hash: string;
  readonly name: string;
  /** For a part of the file or folder, which follows after a further slash. */
  readonly member?: string;
}

const HASH_DIGITS = 12;
// Runs are passed around, so a path that would lead out of the folder is none.
const INPUT_LEVEL = /^inputs\/([0-9a-f]{12})\/(?!\.\.?(?:$|\/))([^/\\\0]+)(?:\/(?!\.\.?$)([^/\0]+))?$/;

/** The name is made to read back the same from a study file, and on a system that stores accents otherwise. */
export function inputLevelText({ hash, name }: InputLevel): string {
  const plainName = name.normalize("NFC").replace(/[\p{Cc}\p{Cs}\\]|^\s|\s$/gu, "_");
  return `inputs/${hash.slice(0, HASH_DIGITS)}/${plainName}`;
}

export function parseInputLevel(text: string): InputLevel | undefined {
  const [, hash, name, member] = INPUT_LEVEL.exec(text) ?? [];
  return hash === undefined || name === undefined
    ? undefined
    : { hash, name, ...(member !== undefined && { member }) };
}

/** The level of the file or folder that a member's level is a part of. Any other level is itself. */
export function wholeLevel(level: string): string {
  const member = parseInputLevel(level)?.member;
  return member === undefined ? level : level.slice(0, -member.length - 1);
}
