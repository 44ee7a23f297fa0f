import { clockWarnings } from "../lab/cpu-factors.js";
import { linkWarnings } from "../lab/disclose-link.js";
import { linkOf } from "../lab/link.js";
import { hostSysctl, LEAST_SOCKET_BUFFER_BYTES, udpBufferCaps } from "../lab/tuning.js";
import { labSettingsOf } from "../trial/catalog.js";
import type { Job } from "./job.js";

const FEWEST_ROUNDS_FOR_A_VERDICT = 3;

function gateWarnings({ study, plan, schema }: Job): string[] {
  if (study.failOn.length === 0) return [];
  const judged = schema.metrics.filter(({ name, better }) => study.metric.includes(name) && better);
  const reason = [
    plan.pairs.length === 0 && "the study compares nothing",
    study.rounds < FEWEST_ROUNDS_FOR_A_VERDICT && `a verdict needs ${FEWEST_ROUNDS_FOR_A_VERDICT} rounds`,
    judged.length === 0 && "no metric of --metric has a better direction",
  ].find(Boolean);
  return reason ? [`The gate will trip, because ${reason}.`] : [];
}

/** What the user would rather hear before a run than after it. */
export function forewarnings(job: Job): string[] {
  const caps = new Map<string, string>();
  const ofLinks = new Set<string>();
  for (const cell of job.plan.cells) {
    const settings = labSettingsOf(job.catalog, cell.settings);
    for (const warning of linkWarnings(linkOf(settings))) ofLinks.add(warning);
    // A cap above the least is met on fast links only, and a trial says so if it mattered.
    for (const { limit, sentence } of job.catalog.venue?.judgesLater ? [] : udpBufferCaps(settings)) {
      if (Number(hostSysctl(limit)) < LEAST_SOCKET_BUFFER_BYTES) caps.set(limit, sentence);
    }
  }
  const ofWorkload =
    job.catalog.workload.forewarnings?.(job.plan.cells.map(({ settings }) => settings)) ?? [];
  const ofClocks = new Set(job.plan.cells.flatMap(({ settings }) => clockWarnings(settings)));
  return [...gateWarnings(job), ...ofWorkload, ...ofLinks, ...ofClocks, ...caps.values()];
}
