import { join } from "node:path";
import { EXIT, ExplainedError } from "../harness/errors.js";
import { counted } from "../harness/report/prose.js";
import { quoted } from "../harness/study/quoted.js";
import { sitePath, sitesFolder } from "../workloads/web/library.js";
import type { Mirror } from "../workloads/web/mirror/mirror.js";
import { isMirror, readMirror } from "../workloads/web/mirror/store.js";
import { columns, printResult } from "./output.js";
import { type Mirroring, mirrorSource } from "./site-mirroring.js";
import { memberNamer } from "./site-names.js";
import type { AddFlags } from "./site-program.js";
import { protocolsText } from "./site-sightings.js";
import type { ListEntry } from "./site-sources.js";
import { nameTaken, storeSite } from "./site-store.js";
import { COUNT_HEADINGS, countCells, reportOf, type SiteReport } from "./site-summary.js";
import { terminalProgress } from "./terminal-progress.js";

interface Failure {
  readonly source: string;
  readonly error: string;
  readonly hints: readonly string[];
}

function groupText(name: string, sites: readonly SiteReport[], failures: readonly Failure[]): string {
  const rows = sites.map((site) => [site.name, site.outcome, ...countCells(site)]);
  const sightings = sites.flatMap((site) => site.sightings ?? []);
  const reasons = failures.flatMap(({ error, hints }) => [
    `  ${error}`,
    ...hints.map((hint) => `    ${hint}`),
  ]);
  return [
    sites.length > 0 && columns([["site", "", ...COUNT_HEADINGS], ...rows]),
    sites.flatMap((site) => site.notes.map((note) => `  ${site.name}: ${note}`)).join("\n"),
    sightings.length > 0 && protocolsText(sightings),
    failures.length > 0 &&
      [
        `${counted(failures.length, "site")} failed. The same command tries ${failures.length === 1 ? "it" : "them"} again.`,
        ...reasons,
      ].join("\n"),
    sites.length > 0 &&
      `${name} has ${counted(sites.length, "site")} of the list. Load them with: quicgap web --site ${name}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Each site is stored as it is done, so a list that was stopped goes on where it was. */
export async function addGroup(
  group: string,
  entries: readonly ListEntry[],
  { force = false, json }: AddFlags,
  mirroring: Mirroring,
): Promise<void> {
  const existing = sitePath(group);
  if (existing !== undefined && isMirror(existing) && !force) throw nameTaken(group);
  const nameOf = memberNamer(entries.flatMap(({ source }) => (source instanceof Error ? [] : [source])));
  const sites = new Map<string, SiteReport>();
  const failures: Failure[] = [];
  for (const [index, { shownAs, source }] of entries.entries()) {
    mirroring.stop.throwIfAborted();
    try {
      if (source instanceof Error) throw source;
      const name = `${group}/${nameOf(source)}`;
      if (sites.has(name)) continue;
      const path = sitePath(name);
      if (path !== undefined && !force) {
        sites.set(name, reportOf(name, "kept", readMirror(path).mirror));
        continue;
      }
      terminalProgress.say(`site ${index + 1}/${entries.length}: ${name}`);
      const write = (into: string): Promise<Mirror> => mirrorSource(source, into, mirroring);
      const mirror = await storeSite(name, write, force, mirroring.stop);
      sites.set(name, reportOf(name, path === undefined ? "added" : "replaced", mirror));
    } catch (error) {
      if (!(error instanceof ExplainedError) || error.exitStatus !== EXIT.badInput) throw error;
      terminalProgress.say(`${quoted(shownAs)} failed; going on`);
      failures.push({ source: shownAs, error: error.message, hints: error.hints });
    }
  }
  const result = { name: group, path: join(sitesFolder(), group), sites: [...sites.values()], failures };
  printResult(json, result, () => groupText(group, result.sites, failures));
  if (failures.length > 0) process.exitCode = EXIT.trialFailed;
}
