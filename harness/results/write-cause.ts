import { codeOf, messageOf } from "../errors.js";

const CAUSES: Readonly<Record<string, string>> = {
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  ELOOP: "a symbolic link in its path leads in a circle",
  ENAMETOOLONG: "its name is too long",
};

/** Why a write failed. Node's own message repeats the path, or names a temporary file. */
export function causeOf(error: unknown): string {
  return CAUSES[codeOf(error) ?? ""] ?? messageOf(error);
}
