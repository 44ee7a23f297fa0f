import { codeOf, messageOf } from "./errors.js";

const READ_FAILURES: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "you have no permission to read it",
};

/** Why a file that the user named could not be read, in plain words. */
export function readFailureOf(error: unknown): string {
  return READ_FAILURES[codeOf(error) ?? ""] ?? messageOf(error);
}

/** By byte-order mark or, as YAML prescribes without one, by where the first character has its zero byte. */
export function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || first === 0) return "utf-16be";
  return "utf-8";
}
