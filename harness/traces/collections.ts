import { readFileSync } from "node:fs";
import { packagePath } from "../package-root.js";
import { libraryPath } from "./library.js";

/** Real traces that `trace fetch` gets from their public home. */
export interface Collection {
  readonly name: string;
  readonly credit: string;
  /** Names a commit, so that the files cannot change under their checksums. */
  readonly baseUrl: string;
  readonly files: () => readonly { readonly path: string; readonly sha256: string }[];
}

/** Reads a list in the format of `sha256sum`. */
function checksums(file: string): ReturnType<Collection["files"]> {
  const lines = readFileSync(packagePath("traces", file), "utf8").matchAll(/^([0-9a-f]{64}) {2}(\S+)/gm);
  return [...lines].map(([, sha256 = "", path = ""]) => ({ path, sha256 }));
}

export const COLLECTIONS: readonly Collection[] = [
  {
    name: "lumos5g",
    credit:
      'Narayanan et al., Lumos5G (IMC 2020), CC BY 4.0, as cut for "A Variegated Look at 5G in the Wild": github.com/SIGCOMM21-5G/artifact',
    baseUrl:
      "https://raw.githubusercontent.com/SIGCOMM21-5G/artifact/35aaf2857550c7f4c736fe9b01e894253a777e4e/Video-Streaming/Network-Traces/Lumous5G",
    files: () => checksums("lumos5g.sha256"),
  },
];

/** What to do, where a name lies within a collection that the library lacks. */
export function fetchHint(typed: string): string | undefined {
  const collection = COLLECTIONS.find(({ name }) => name === typed.split("/")[0] && !libraryPath(name));
  return collection && `Run \`quicgap trace fetch ${collection.name}\` first.`;
}
