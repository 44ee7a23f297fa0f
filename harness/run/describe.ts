import { cpus, release, totalmem } from "node:os";
import { quicheVersions } from "../endpoint/program.js";
import { discloseLink } from "../lab/disclose-link.js";
import { discloseLabFactors } from "../lab/factors.js";
import type { Lab } from "../lab/lab.js";
import { discloseKernelTuning, discloseTcpTuning } from "../lab/tuning.js";
import { packageVersion } from "../package-root.js";
import type { Disclosure, Environment, Setup, TuningChange } from "../results/run.js";
import type { Levels } from "../study/factor.js";
import { describeLevels } from "../study/naming.js";
import { programsOf } from "../trial/catalog.js";
import { discloseTunnel } from "../tunnel/disclose.js";
import { isTunnelled } from "../tunnel/factors.js";
import type { Job } from "./job.js";

async function versionsOf({ catalog, plan }: Job, lab: Lab): Promise<Record<string, string>> {
  const versions: Record<string, string> = { quicgap: packageVersion(), ...catalog.workload.versions?.() };
  const asked = new Set<string>();
  for (const { settings } of plan.cells) {
    const { client, server } = programsOf(catalog, settings);
    for (const [program, host] of [
      [server, lab.sender],
      [client, lab.receiver],
    ] as const) {
      // A file may be another build of the program.
      const files = program.factors.map(({ name, files }) => files && settings[name]);
      const build = JSON.stringify([program === server, program.name, program.layer(settings).name, files]);
      if (asked.has(build)) continue;
      asked.add(build);
      Object.assign(versions, await program.versions(settings, host));
    }
  }
  const hasTunnel = plan.cells.some(({ settings }) => isTunnelled(settings));
  return hasTunnel ? { ...versions, ...(await quicheVersions(lab.sender)) } : versions;
}

export async function describeEnvironment(job: Job, lab: Lab): Promise<Environment> {
  return {
    cpu: cpus()[0]?.model.trim() ?? process.arch,
    kernel: release(),
    memoryBytes: totalmem(),
    cores: lab.cores,
    versions: { ...(await versionsOf(job, lab)), ...lab.versions },
    fidelity: lab.fidelityNotes.length === 0 ? "full" : "reduced",
    fidelityNotes: lab.fidelityNotes,
    ...lab.environment,
  };
}

function disclosures({ catalog }: Job, settings: Levels): Disclosure[] {
  const { client, server } = programsOf(catalog, settings);
  if (catalog.isOutside) return [catalog.workload.disclose(settings, client)];
  return [
    catalog.venue?.disclose(settings) ?? {},
    discloseLink(settings),
    server.disclose(settings, catalog.workload.serving?.(settings) ?? {}),
    client.disclose(settings),
    catalog.workload.disclose(settings, client),
    discloseTunnel(settings),
    catalog.workload.isBareTcp
      ? discloseTcpTuning(settings)
      : discloseKernelTuning(settings, catalog.venue?.lacksReceiver),
    ...discloseLabFactors(settings),
  ];
}

export function describeSetup(job: Job): Setup {
  const notes = new Set<string>();
  const unequal = new Set<string>();
  const standIns = new Set<string>();
  const tuning = new Map<string, { links: Set<string>; changes: TuningChange[] }>();
  for (const { settings, factors } of job.plan.cells) {
    const all = disclosures(job, settings);
    for (const note of all.flatMap((each) => each.notes ?? [])) notes.add(note);
    for (const note of all.flatMap((each) => each.unequal ?? [])) unequal.add(note);
    for (const note of all.flatMap((each) => each.standIns ?? [])) standIns.add(note);
    const changes = all.flatMap((each) => each.changes ?? []);
    if (changes.length === 0) continue;
    const key = JSON.stringify(changes);
    const links = tuning.get(key)?.links ?? new Set();
    tuning.set(key, { links: links.add(describeLevels(job.schema, factors, ["link", "rtt"])), changes });
  }
  return {
    tuning: [...tuning.values()].map(({ links, changes }) => ({ appliesTo: [...links].join(", "), changes })),
    notes: [...notes],
    unequal: [...unequal],
    ...(standIns.size > 0 && { standIns: [...standIns] }),
  };
}
