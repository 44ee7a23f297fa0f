import { labFactors, labFactorsOfBareTcp } from "../lab/factors.js";
import { impairmentFactors } from "../lab/impairments.js";
import { whyNoLink } from "../lab/link.js";
import { linkSourceFactors } from "../lab/link-factor.js";
import { BARE_TCP, carriageOf, protocolFactor, protocolLabel } from "../lab/protocol.js";
import { tlsFactors } from "../lab/tls-factors.js";
import { tuningFactor } from "../lab/tuning.js";
import type { Probe } from "../probes/probe.js";
import { hookFactors } from "../scripts/hooks.js";
import type { Factor, Levels } from "../study/factor.js";
import type { Metric } from "../study/metric.js";
import type { Schema, Study } from "../study/study.js";
import { hasFactor } from "../study/variant.js";
import { tunnelFactors, viaFactor } from "../tunnel/factors.js";
import { actor, type Cast, castFactor, type FromFolder, standInFactors, standInHint } from "./casting.js";
import type { Client } from "./client.js";
import { ownFactors, ownFamilies, restricted } from "./own-factors.js";
import type { Program, Role } from "./plugin.js";
import type { Server } from "./server.js";
import type { Venue } from "./venue.js";
import type { Workload } from "./workload.js";

/** One workload with all that can take part in it. The first server is the default. */
export interface Catalog {
  readonly workload: Workload;
  readonly clients: readonly Client[];
  readonly servers: readonly [Server, ...Server[]];
  readonly probes: readonly Probe[];
  /** Takes this one's place in a study that has the factor `key`. */
  readonly variant?: { readonly key: string; readonly catalog: Catalog };
  /** Set where the server is somebody's own, over this machine's network: there is no sender and no link to set. */
  readonly isOutside?: boolean;
  /** Absent for the lab on this machine. */
  readonly venue?: Venue;
  /** For the roles that the user's own stack can take. */
  readonly folders?: { readonly client?: FromFolder<Client>; readonly server?: FromFolder<Server> };
}

function castsOf({ workload, clients, servers, folders }: Catalog): {
  client: Cast<Client>;
  server: Cast<Server>;
} {
  return {
    client: { role: "client", programs: clients, first: workload.defaultClient, fromFolder: folders?.client },
    server: { role: "server", programs: servers, first: servers[0].name, fromFolder: folders?.server },
  };
}

/** The catalog or its variant, whichever the study is for, with the probes that have a part in it. */
export function catalogOf(study: Study, declared: Catalog): Catalog {
  const { variant } = declared;
  const catalog = variant && hasFactor(study, variant.key) ? variant.catalog : declared;
  const hasPart = ({ onlyWith, metrics }: Probe): boolean =>
    onlyWith === undefined ||
    hasFactor(study, onlyWith) ||
    metrics.some(({ name }) => study.metric.includes(name));
  return { ...catalog, probes: catalog.probes.filter(hasPart) };
}

/** With what no factor of the cell says: that outside the lab nothing is shaped or tuned, or that there is no HTTP. */
export function labSettingsOf({ isOutside, workload }: Catalog, settings: Levels): Levels {
  if (workload.isBareTcp) return { protocol: BARE_TCP, ...settings };
  return isOutside ? { link: "unshaped", tuning: "stock", ...settings } : settings;
}

/** Those that run in the cell. */
export function programsOf(catalog: Catalog, settings: Levels): { client: Client; server: Server } {
  const casts = castsOf(catalog);
  return { client: actor(casts.client, settings), server: actor(casts.server, settings) };
}

export function programMetrics(programs: readonly Program[]): Metric[] {
  return [...new Set(programs.flatMap(({ metrics = [] }) => metrics))];
}

function whyUnfit(role: Role, program: Program, settings: Levels): string | undefined {
  const protocol = carriageOf(settings);
  if (program.protocols.includes(protocol)) return undefined;
  return `${program.name} does not speak ${protocolLabel(protocol)}${standInHint(role, program)}`;
}

function factorsOf(catalog: Catalog): Factor[] {
  const { workload } = catalog;
  const casts = castsOf(catalog);
  const client = castFactor(casts.client, "the program that asks");
  if (catalog.isOutside) return [client, protocolFactor, ...workload.factors];
  const ofLink = [...linkSourceFactors, ...impairmentFactors, tuningFactor];
  if (workload.isBareTcp) {
    const everyPath = { ...viaFactor, defaults: viaFactor.choices ?? [] };
    return [
      everyPath,
      ...workload.factors,
      ...tunnelFactors,
      ...ofLink,
      ...labFactorsOfBareTcp,
      ...hookFactors,
    ];
  }
  const inBrowser = {
    needs: "a browser as the client",
    holds: (settings: Levels) => actor(casts.client, settings).openPage !== undefined,
  };
  return [
    client,
    castFactor(casts.server, "the program that answers"),
    protocolFactor,
    ...Object.values(casts).flatMap(standInFactors),
    ...workload.factors,
    ...ofLink,
    viaFactor,
    ...tunnelFactors,
    ...labFactors,
    ...tlsFactors,
    ...hookFactors,
    ...workload.browserFactors.map((factor) => restricted(factor, inBrowser)),
    ...ownFactors(Object.values(casts)),
  ];
}

export function schemaOf(catalog: Catalog): Schema {
  const { workload, clients, servers, probes } = catalog;
  const casts = castsOf(catalog);
  const { variant, venue } = catalog;
  const factors = factorsOf(catalog).map((factor) => {
    const level = venue?.defaults?.[factor.name];
    return level === undefined ? factor : { ...factor, defaults: [level] };
  });
  const families = [...(workload.families ?? []), ...ownFamilies(Object.values(casts))];
  return {
    workload: workload.name,
    help: workload.help,
    defaultCompare: workload.isBareTcp ? viaFactor.name : protocolFactor.name,
    factors,
    ...(variant && { variant: { key: variant.key, schema: schemaOf(variant.catalog) } }),
    ...(venue?.whyNoExtraTrials && { whyNoExtraTrials: venue.whyNoExtraTrials }),
    ...(catalog.isOutside && {
      whyNoExtraTrials: () => "that needs the lab, and this study's server is outside it",
    }),
    ...(workload.across && { across: workload.across }),
    ...(families.length > 0 && { families }),
    metrics: [
      ...workload.metrics,
      ...probes.flatMap((probe) => (probe.purpose ? [] : probe.metrics)),
      ...programMetrics([...clients, ...servers]),
    ].map((metric) =>
      workload.prominent && !workload.metrics.includes(metric)
        ? { ...metric, prominent: workload.prominent.includes(metric.name) }
        : metric,
    ),
    unsupported(settings) {
      const { client, server } = programsOf(catalog, settings);
      return (
        whyUnfit("client", client, settings) ??
        whyUnfit("server", server, settings) ??
        venue?.unsupported(settings, catalog) ??
        whyNoLink(labSettingsOf(catalog, settings)) ??
        workload.unsupported(settings, client, server) ??
        client.unsupported?.(settings) ??
        server.unsupported?.(settings) ??
        factors
          .filter(({ name }) => !venue?.judgesLater?.includes(name))
          .map((factor) => (factor.name in settings ? factor.unsupported?.(settings) : undefined))
          .find(Boolean)
      );
    },
  };
}
