import { posix } from "node:path";
import { BUILT_IN_LINKS } from "./built-in.js";
import { COLLECTIONS } from "./collections.js";
import { libraryNames, libraryPath } from "./library.js";

/** A group of traces that `--link` takes by name: real ones if the library has them all, and else synthetic. */
export interface Selection {
  readonly name: string;
  readonly help: string;
  /** Its name in results, where each trace is marked if it is synthetic. */
  readonly group: string;
  paths(): string[];
}

const MOTIONS = ["walking", "driving"];
const TRACES_PER_MOTION = 2;

/** Those with the lowest checksums, which is a draw that anyone can repeat and nobody chose. */
export function drawnTraces(network: string): string[] {
  const files = COLLECTIONS.filter(({ name }) => name === "lumos5g")
    .flatMap((collection) => collection.files())
    .sort((a, b) => (a.sha256 < b.sha256 ? -1 : 1));
  return MOTIONS.flatMap((motion) =>
    files
      .filter(({ path }) => path.startsWith(`${network}/`) && path.includes(motion))
      .slice(0, TRACES_PER_MOTION)
      .map(({ path }) => posix.basename(path)),
  );
}

/** Under whatever name their folder was imported. */
function realPaths(network: string): string[] | undefined {
  const names = drawnTraces(network);
  return libraryNames()
    .map((folder) => names.flatMap((name) => libraryPath(`${folder}/${name}`) ?? []))
    .find((paths) => paths.length === names.length);
}

function syntheticPaths(network: string): string[] {
  const kinds = MOTIONS.map((motion) => `${network.toLowerCase()}-${motion}`);
  return BUILT_IN_LINKS.flatMap((link) => (kinds.includes(link.name) && "paths" in link ? link.paths : []));
}

export const SELECTIONS: readonly Selection[] = ["4G", "5G"].map((network) => ({
  name: `${network.toLowerCase()}-real-or-synthetic`,
  help: `two walking and two driving traces of ${network}: Lumos5G's if they are imported, and else the synthetic ones`,
  group: network,
  paths: () => realPaths(network) ?? syntheticPaths(network),
}));
