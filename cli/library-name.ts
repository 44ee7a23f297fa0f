import { InputError } from "../harness/errors.js";
import { quoted } from "../harness/study/quoted.js";

const MOST_NAME_CHARACTERS = 60;

/** Free of all that a shell, a path or a list of levels gives a meaning to. */
export function plainName(text: string): string {
  const plain = text.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-").replace(/^[.-]+/, "");
  return [...plain].slice(0, MOST_NAME_CHARACTERS).join("").replace(/-+$/, "");
}

/** Throws unless a site or a trace can be kept under this name. `whyTaken` is for a name that means something else. */
export function checkLibraryName(noun: string, name: string, whyTaken: string | undefined): void {
  const cause =
    name === "" || name !== plainName(name)
      ? `a name has up to ${MOST_NAME_CHARACTERS} letters and digits, with ".", "_" or "-" between them`
      : whyTaken;
  if (cause !== undefined)
    throw new InputError(`${quoted(name)} cannot name a ${noun}: ${cause}`, "Choose another with --name.");
}
