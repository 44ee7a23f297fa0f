import { isBuilt } from "../../harness/toolbox/layer.js";
import { schemaOf } from "../../harness/trial/catalog.js";
import type { Program } from "../../harness/trial/plugin.js";
import { builtInStudy, builtInStudyNames } from "../built-in-studies.js";
import { catalogs, clients, servers } from "../catalog.js";
import { columns, printResult } from "../output.js";
import type { JsonFlag } from "../program.js";
import { factorHelp } from "../study-flags.js";
import { allLayers } from "../toolbox-layers.js";

export function listCommand({ json }: JsonFlag): void {
  const schemas = catalogs.map(schemaOf);
  const describe = ({ name, help, protocols }: Program): Pick<Program, "name" | "help" | "protocols"> => ({
    name,
    help,
    protocols,
  });
  const listing = {
    workloads: schemas.map(({ workload, help, factors, metrics }) => ({
      name: workload,
      help,
      factors: factors.map(({ name, help, defaults, choices }) => ({ name, help, defaults, choices })),
      metrics: metrics.map(({ name, unit, better, help }) => ({ name, unit, better, help })),
    })),
    clients: clients.map(describe),
    servers: servers.map(describe),
    studies: builtInStudyNames().map((name) => ({ name, help: builtInStudy(name).title ?? "" })),
    layers: allLayers().map((layer) => ({ name: layer.name, help: layer.title, built: isBuilt(layer) })),
  };
  const section = (title: string, rows: readonly { name: string; help: string }[]): string =>
    `${title}\n${columns(rows.map(({ name, help }) => [name, help]))}`;
  printResult(json, listing, () =>
    [
      section("Workloads", listing.workloads),
      section("Clients", listing.clients),
      section("Servers", listing.servers),
      section("Built-in studies", listing.studies),
      ...schemas.flatMap(({ workload, factors, metrics }) => [
        section(
          `Factors of ${workload}`,
          factors.map((factor) => ({ name: factor.name, help: factorHelp(factor) })),
        ),
        section(`Metrics of ${workload}`, metrics),
      ]),
      section(
        "Toolbox layers",
        listing.layers.map(({ name, help, built }) => ({
          name,
          help: `${help} (${built ? "built" : "not built"})`,
        })),
      ),
    ].join("\n\n"),
  );
}
