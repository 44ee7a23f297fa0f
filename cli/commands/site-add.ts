import { InputError } from "../../harness/errors.js";
import { at } from "../../harness/study/draft.js";
import { quoted } from "../../harness/study/quoted.js";
import { parseDurationMs } from "../../harness/study/units.js";
import { sitePath } from "../../workloads/web/library.js";
import type { Mirror } from "../../workloads/web/mirror/mirror.js";
import { watchForInterruption } from "../interruption.js";
import { printResult } from "../output.js";
import { userPath } from "../paths.js";
import { addGroup } from "../site-group.js";
import { mirrorSource } from "../site-mirroring.js";
import { siteName } from "../site-names.js";
import type { AddFlags } from "../site-program.js";
import { objectsText, protocolsText } from "../site-sightings.js";
import { readSiteList, siteSource } from "../site-sources.js";
import { nameTaken, storeSite } from "../site-store.js";
import { countsText, cutRows, reportOf, type SiteReport } from "../site-summary.js";

const MOST_TIMEOUT_MS = 3600e3;
const MOST_MISSING_SHOWN = 5;

function parseTimeoutMs(text: string): number {
  const timeoutMs = parseDurationMs(text);
  if (timeoutMs < 1 || timeoutMs > MOST_TIMEOUT_MS)
    throw new InputError(`${quoted(text)} is not between 1ms and 1h`);
  return timeoutMs;
}

function siteText(site: SiteReport): string {
  const { name, outcome, missingBodies, notes, sightings = [] } = site;
  const missing = missingBodies.map((url) => `  no body: ${quoted(url)}`);
  return [
    ...(sightings.length > 0 ? [protocolsText(sightings), objectsText(sightings)] : []),
    [
      `${outcome === "added" ? "Added" : "Replaced"} ${name}: ${countsText(site)}`,
      ...cutRows(missing, MOST_MISSING_SHOWN),
      ...notes.map((note) => `  ${note}`),
      `Load it with: quicgap web --site ${name}`,
    ].join("\n"),
  ].join("\n\n");
}

export async function siteAddCommand(typed: string, flags: AddFlags): Promise<void> {
  const source = siteSource(typed, userPath(typed));
  const name = siteName(source, flags.name);
  const timeoutMs = at({ where: "--timeout" }, () => parseTimeoutMs(flags.timeout));
  const mirroring = { timeoutMs, isInsecure: flags.insecure === true, stop: watchForInterruption() };
  if (source.kind === "list") return addGroup(name, readSiteList(source.path, typed), flags, mirroring);
  const isTaken = sitePath(name) !== undefined;
  if (isTaken && !flags.force) throw nameTaken(name);
  const write = (into: string): Promise<Mirror> => mirrorSource(source, into, mirroring);
  const mirror = await storeSite(name, write, flags.force === true, mirroring.stop);
  const site = reportOf(name, isTaken ? "replaced" : "added", mirror);
  printResult(flags.json, site, () => siteText(site));
}
