import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { setImmediate as turn } from "node:timers/promises";
import { InputError } from "../../harness/errors.js";
import type { Progress } from "../../harness/progress.js";
import type { Levels } from "../../harness/study/factor.js";
import { cachePath } from "../../harness/toolbox/cache.js";
import { copiedBytes, linkOrCopy } from "../../harness/trial/content-files.js";
import { sum } from "../../harness/trial/reading.js";
import type { BuiltInSite } from "./built-in/sites.js";
import type { StoredMirror } from "./mirror/mirror.js";
import { bodyPath, readMirror } from "./mirror/store.js";
import { type Staged, stageMirror } from "./replay/stage.js";
import { type Site, siteOf } from "./site-factor.js";
import { importSite, kindOf, previewOf } from "./site-source.js";

function shortHash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

function cacheFolder(site: BuiltInSite): string {
  return join(cachePath("media"), `${site.name}-${shortHash(site.recipe())}`);
}

function sitesOf(cells: readonly Levels[]): Site[] {
  return [...new Map(cells.map(siteOf).map((site) => [site.key, site])).values()];
}

function bodyPaths(stored: StoredMirror): string[] {
  const bodies = new Set(stored.mirror.objects.flatMap(({ body }) => body ?? []));
  return [...bodies].map((body) => relative(stored.folder, bodyPath(stored, body)));
}

/** Of a whole mirror, of which a load may need a part. */
export function roughBytesOf({ builtIn, path, name }: Site): number {
  return builtIn ? builtIn.roughBytes : sum(previewOf(path, name).objects.map(({ bytes }) => bytes));
}

export function contentBytes(cells: readonly Levels[]): number {
  const needs = sitesOf(cells).map((site) => {
    if (site.builtIn) return existsSync(cacheFolder(site.builtIn)) ? 0 : site.builtIn.roughBytes;
    if (kindOf(site.path) !== "mirror") return roughBytesOf(site);
    return copiedBytes(site.path, bodyPaths({ folder: site.path, mirror: previewOf(site.path, site.name) }));
  });
  return sum(needs);
}

function buildOnce(site: BuiltInSite, folder: string): void {
  try {
    if (!existsSync(folder)) site.build(folder);
  } catch (error) {
    // Another machine that shares the cache may have finished first.
    if (!existsSync(folder)) throw error;
  }
}

function mirrorIn(folder: string, { builtIn, path, name }: Site): StoredMirror {
  if (builtIn === undefined && kindOf(path) !== "mirror")
    return { folder, mirror: importSite(path, name, folder) };
  const from = builtIn ? cacheFolder(builtIn) : path;
  if (builtIn) buildOnce(builtIn, from);
  const stored = readMirror(from);
  linkOrCopy(from, folder, bodyPaths(stored));
  return { ...stored, folder };
}

// By the site's folder within a run's content.
const staged = new Map<string, Staged>();

export async function makeContent(
  cells: readonly Levels[],
  contentFolder: string,
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  const sites = sitesOf(cells);
  await progress.step("getting the sites ready", async (detail) => {
    for (const [index, site] of sites.entries()) {
      detail(`${index + 1} of ${sites.length}: ${site.name}`);
      await turn();
      signal.throwIfAborted();
      const folder = join(contentFolder, shortHash(site.key));
      staged.set(folder, stageMirror(mirrorIn(folder, site), contentFolder));
    }
  });
}

/** The cell's mirror as `makeContent` left it, and the URL to load. */
export function stagedSite(settings: Levels, contentFolder: string): Staged & { readonly url: string } {
  const { key, name, pageIndex } = siteOf(settings);
  const site = staged.get(join(contentFolder, shortHash(key)));
  const url = site?.pages[pageIndex];
  if (site === undefined || url === undefined) throw new InputError(`${name} has no page ${pageIndex + 1}`);
  return { ...site, url };
}
