import { InputError } from "../../harness/errors.js";
import { unknownName } from "../../harness/study/nearest.js";
import { quoted } from "../../harness/study/quoted.js";
import { COLLECTIONS } from "../../harness/traces/collections.js";
import { fetchCollection } from "../../harness/traces/fetch.js";
import { libraryNames, libraryPath } from "../../harness/traces/library.js";
import { printResult } from "../output.js";
import { terminalProgress } from "../terminal-progress.js";
import type { FetchFlags } from "../trace-program.js";

export async function traceFetchCommand(typed: string, flags: FetchFlags): Promise<void> {
  const collection = COLLECTIONS.find(({ name }) => name === typed.toLowerCase());
  if (collection === undefined) {
    const known = COLLECTIONS.map(({ name }) => name);
    throw unknownName("collection of traces", typed, known);
  }
  const { name, credit } = collection;
  const baseUrl = flags.baseUrl ?? collection.baseUrl;
  if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl))
    throw new InputError(`--base-url ${quoted(baseUrl)} is not an http or https URL`);

  const fileCount = collection.files().length;
  const title = `Fetching ${name}, ${fileCount} files from ${new URL(baseUrl).host}`;
  const outcome = await terminalProgress.step(title, (detail) =>
    fetchCollection(
      { ...collection, baseUrl },
      { mayReplace: flags.force === true, onFile: (doneCount) => detail(`${doneCount}/${fileCount}`) },
    ),
  );
  const path = libraryPath(name);
  const links = libraryNames().filter((link) => link.split("/")[0] === name);
  printResult(flags.json, { name, path, outcome, fileCount, links, credit }, () =>
    [
      `${outcome === "unchanged" ? "The library already has" : "Stored"} ${fileCount} traces, checksums verified, in ${path}`,
      `Credit: ${credit}`,
      `--link takes ${links.join(", ")} and each file in them.`,
    ].join("\n"),
  );
}
