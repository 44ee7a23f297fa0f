import { posix } from "node:path";
import { BUILT_IN_LINKS } from "./built-in.js";
import { COLLECTIONS } from "./collections.js";
import { libraryNames, libraryPath } from "./library.js";

/** A group of traces that `--link` takes by name: real ones if the library has enough, and else synthetic. */
export interface Selection {
  readonly name: string;
  readonly help: string;
  /** Its name in results, where each trace is marked if it is synthetic. */
  readonly group: string;
  paths(): string[];
}

const MOTIONS = ["walking", "driving"];
const TRACES_PER_MOTION = 2;

/** The names of Lumos5G's traces in the order of their checksums: a draw that anyone can repeat, and nobody chose. */
export function drawOrder(network: string, motion: string): string[] {
  return COLLECTIONS.filter(({ name }) => name === "lumos5g")
    .flatMap((collection) => collection.files())
    .filter(({ path }) => path.startsWith(`${network}/`) && path.includes(motion))
    .sort((a, b) => (a.sha256 < b.sha256 ? -1 : 1))
    .map(({ path }) => posix.basename(path));
}

/** The first of those that the library has, under whatever name their folder was imported. */
function realPaths(network: string): string[] | undefined {
  const folders = libraryNames();
  const pathOf = (name: string): string[] =>
    folders.flatMap((folder) => libraryPath(`${folder}/${name}`) ?? []).slice(0, 1);
  const paths = MOTIONS.flatMap((motion) =>
    drawOrder(network, motion).flatMap(pathOf).slice(0, TRACES_PER_MOTION),
  );
  return paths.length === MOTIONS.length * TRACES_PER_MOTION ? paths : undefined;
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
