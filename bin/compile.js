// quicgap compiles itself on first use, because npm cannot install a git URL globally if the package has a
// `prepare` or `prepack` script: the inner install is global too, and removes the outer one's files.
import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { installDependencies } from "./dependencies.js";

const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));
const LIBRARY_FOLDERS = ["cli", "clients", "harness", "servers", "workloads"];
/** A long run still loads code at its end, so a newer build may not remove an older one at once. */
const KEEP_BUILDS_MS = 14 * 24 * 3600e3;

/**
 * @param {string} entry
 * @returns {string}
 */
function buildName(entry) {
  const sources = [...new Set([entry, ...LIBRARY_FOLDERS])].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => /(?<!\.test|\.fixture)\.ts$/.test(name))
      .map((name) => join(ROOT, folder, name)),
  );
  const others = ["package-lock.json", "node_modules/.package-lock.json"].map((name) => join(ROOT, name));
  const changed = [...sources, ...others].map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs);
  return `${entry}-${createHash("sha256")
    .update(JSON.stringify([sources, changed]))
    .digest("hex")
    .slice(0, 12)}`;
}

/**
 * @param {string} entry
 * @param {string} outdir
 * @returns {Promise<void>}
 */
async function bundle(entry, outdir) {
  const { build } = await import("esbuild");
  /** @type {import("esbuild").Plugin} */
  const locatePackages = {
    name: "locate packages",
    setup: (plugin) =>
      plugin.onResolve({ filter: /^[^./]/ }, ({ path }) => ({
        path: import.meta.resolve(path),
        external: true,
      })),
  };
  await build({
    entryPoints: [join(ROOT, entry, "main.ts")],
    absWorkingDir: ROOT,
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    packages: "external",
    define: {
      "import.meta.url": JSON.stringify(pathToFileURL(join(ROOT, "harness", "package-root.ts")).href),
    },
    // From outside the package's folder, Node would not find its dependencies by name.
    plugins: outdir.startsWith(join(ROOT, "dist")) ? [] : [locatePackages],
  });
  writeFileSync(join(outdir, "package.json"), '{ "type": "module" }\n');
}

/**
 * A new folder in the first of the places that can be written.
 * @param {readonly string[]} places
 * @returns {string}
 */
function makeWorkFolder(places) {
  for (const place of places) {
    try {
      const folder = join(place, `unfinished-${randomUUID()}`);
      mkdirSync(folder, { recursive: true });
      return folder;
    } catch {
      // A package that root installed belongs to root.
    }
  }
  process.stderr.write(
    `error: cannot write to ${places.join(" or ")}\n  Set QUICGAP_HOME to a folder of your own.\n`,
  );
  process.exit(3);
}

/**
 * @param {string} entry
 * @param {readonly string[]} places
 * @returns {Promise<string>}
 */
async function compile(entry, places) {
  await installDependencies(ROOT);
  const work = makeWorkFolder(places);
  const place = dirname(work);
  const finished = join(place, buildName(entry));
  await bundle(entry, work);
  try {
    renameSync(work, finished);
  } catch (error) {
    // Another quicgap may have compiled the same just now.
    if (!existsSync(finished)) throw error;
  }
  for (const path of readdirSync(place).map((name) => join(place, name))) {
    const ageMs = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (path === work || ageMs > KEEP_BUILDS_MS) rmSync(path, { recursive: true, force: true });
  }
  return finished;
}

/**
 * Runs the `main.ts` of a folder, compiling it first if any source has changed.
 * @param {string} entry
 * @returns {Promise<void>}
 */
export async function runCompiled(entry) {
  const { QUICGAP_HOME, XDG_CACHE_HOME } = process.env;
  const cache = resolve(QUICGAP_HOME || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "quicgap"));
  const places = [join(ROOT, "dist"), join(cache, "quicgap-code")];
  const name = buildName(entry);
  const folder = places.map((place) => join(place, name)).find(existsSync) ?? (await compile(entry, places));
  await import(pathToFileURL(join(folder, "main.js")).href);
}
