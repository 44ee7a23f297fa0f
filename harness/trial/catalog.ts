import { labFactors } from "../lab/factors.js";
import { impairmentFactors } from "../lab/impairments.js";
import { whyNoLink } from "../lab/link.js";
import { linkSourceFactors } from "../lab/link-factor.js";
import { protocolFactor, protocolLabel } from "../lab/protocol.js";
import { tlsFactors } from "../lab/tls-factors.js";
import { tuningFactor } from "../lab/tuning.js";
import type { Probe } from "../probes/probe.js";
import { type Factor, type FactorFamily, type Levels, settingOf } from "../study/factor.js";
import { choiceFactor } from "../study/factor-kinds.js";
import type { Schema } from "../study/study.js";
import type { Client } from "./client.js";
import { familiesOf } from "./own-families.js";
import type { Program } from "./plugin.js";
import type { Server } from "./server.js";
import type { Workload } from "./workload.js";

/** One workload with all that can take part in it. The first server is the default. */
export interface Catalog {
  readonly workload: Workload;
  readonly clients: readonly Client[];
  readonly servers: readonly [Server, ...Server[]];
  readonly probes: readonly Probe[];
}

function resolve<T extends Program>(programs: readonly T[], level: string | undefined): T {
  const program = programs.find(({ name }) => name === level);
  if (program === undefined) throw new Error(`there is no program named ${level}`);
  return program;
}

export function programsOf(catalog: Catalog, settings: Levels): { client: Client; server: Server } {
  return {
    client: resolve(catalog.clients, settings.client),
    server: resolve(catalog.servers, settings.server),
  };
}

function programFactor(name: string, help: string, programs: readonly Program[], first: string): Factor {
  const choices = Object.fromEntries(programs.map((program) => [program.name, program.name]));
  return choiceFactor({ name, help, choices, defaults: [first] });
}

/** The factor applies where the condition holds, and its own too. */
function restricted(factor: Factor, condition: NonNullable<Factor["only"]>): Factor {
  return {
    ...factor,
    only: {
      needs: [condition.needs, factor.only?.needs].filter(Boolean).join(" and "),
      holds: (settings) => condition.holds(settings) && (factor.only?.holds(settings) ?? true),
    },
  };
}

function owned(factor: Factor, role: string, { name }: Program): Factor {
  return restricted(factor, { needs: `the ${role} ${name}`, holds: (settings) => settings[role] === name });
}

function ownFactors(role: string, programs: readonly Program[]): Factor[] {
  return programs.flatMap((program) => program.factors.map((factor) => owned(factor, role, program)));
}

function ownFamilies(role: string, programs: readonly Program[]): FactorFamily[] {
  return programs.flatMap((program) =>
    familiesOf(program).map((family) => ({
      ...family,
      factor: (name: string) => owned(family.factor(name), role, program),
    })),
  );
}

export function schemaOf(catalog: Catalog): Schema {
  const { workload, clients, servers, probes } = catalog;
  const inBrowser = {
    needs: "a browser as the client",
    holds: (settings: Levels) => resolve(clients, settings.client).openPage !== undefined,
  };
  const factors = [
    programFactor("client", "the program that receives", clients, workload.defaultClient),
    programFactor("server", "the program that sends", servers, servers[0].name),
    protocolFactor,
    ...workload.factors,
    ...linkSourceFactors,
    ...impairmentFactors,
    tuningFactor,
    ...labFactors,
    ...tlsFactors,
    ...workload.browserFactors.map((factor) => restricted(factor, inBrowser)),
    ...ownFactors("client", clients),
    ...ownFactors("server", servers),
  ];
  const families = [...(workload.families ?? []), ...ownFamilies("client", clients)];
  return {
    workload: workload.name,
    help: workload.help,
    defaultCompare: protocolFactor.name,
    factors,
    ...(workload.across && { across: workload.across }),
    ...(families.length > 0 && { families }),
    metrics: [...workload.metrics, ...probes.flatMap((probe) => (probe.purpose ? [] : probe.metrics))].map(
      (metric) =>
        workload.prominent && !workload.metrics.includes(metric)
          ? { ...metric, prominent: workload.prominent.includes(metric.name) }
          : metric,
    ),
    unsupported(settings) {
      const { client, server } = programsOf(catalog, settings);
      const protocol = settingOf(settings, protocolFactor);
      const lacking = [client, server].find((program) => !program.protocols.includes(protocol));
      if (lacking) return `${lacking.name} does not speak ${protocolLabel(protocol)}`;
      return (
        whyNoLink(settings) ??
        workload.unsupported(settings, client) ??
        factors
          .map((factor) => (factor.name in settings ? factor.unsupported?.(settings) : undefined))
          .find(Boolean)
      );
    },
  };
}
