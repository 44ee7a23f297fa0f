import { join } from "node:path";
import { InputError } from "../errors.js";
import type { Progress } from "../progress.js";
import { roughBytes } from "../rough.js";
import type { Levels } from "../study/factor.js";
import { studyFromFlags } from "../study/from-flags.js";
import { planStudy } from "../study/planning.js";
import { cacheHome, freeDiskBytes } from "../toolbox/cache.js";
import type { Layer } from "../toolbox/layer.js";
import { type Catalog, schemaOf } from "../trial/catalog.js";
import { sum } from "../trial/reading.js";
import type { Workload } from "../trial/workload.js";
import { PUBLIC_FOLDER } from "./hosting.js";
import type { Offer, Offered, Offering } from "./offering.js";

/** The content of one workload that is wanted. */
export interface Order {
  readonly offering: Offering;
  readonly workload: Workload;
  readonly cells: readonly Levels[];
}

export interface Section {
  readonly heading: string;
  readonly offers: readonly Offer[];
}

export interface Stock extends Required<Omit<Offered, "offers">> {
  readonly sections: readonly Section[];
}

/** Reads the flags as the workload's own command does. `typed` has them as comma lists. */
export function orderOf(offering: Offering, catalog: Catalog, typed: Levels, folder: string): Order {
  const declared = schemaOf(catalog);
  const schema = {
    ...declared,
    factors: declared.factors.map(
      (factor) => offering.factors.find(({ name }) => name === factor.name) ?? factor,
    ),
    // What the lab's clients cannot do, another may.
    unsupported: () => undefined,
  };
  const factors = { ...offering.presets?.(typed), ...typed, protocol: "h3" };
  const { cells } = planStudy(studyFromFlags(schema, { factors, set: [], options: {}, folder }), schema);
  return { offering, workload: catalog.workload, cells: cells.map(({ settings }) => settings) };
}

export function layersFor(orders: readonly Order[]): Layer[] {
  return orders.flatMap(({ workload, cells }) => cells.flatMap((cell) => workload.layers?.(cell) ?? []));
}

function requireRoom(orders: readonly Order[]): void {
  const bytes = sum(
    orders.map(
      ({ offering, workload, cells }) => workload.contentBytes(cells) + (offering.extraBytes?.(cells) ?? 0),
    ),
  );
  const freeBytes = freeDiskBytes(cacheHome());
  if (bytes <= freeBytes) return;
  throw new InputError(
    `the content needs ${roughBytes(bytes)} of disk, and "${cacheHome()}" has ${roughBytes(freeBytes)} free`,
    "Ask for less content, or set QUICGAP_HOME to a folder on a larger disk.",
  );
}

export async function stock(
  orders: readonly Order[],
  folder: string,
  progress: Progress,
  stop: AbortSignal,
): Promise<Stock> {
  requireRoom(orders);
  const made: (Offered & Section)[] = [];
  for (const { offering, workload, cells } of orders) {
    const place = offering.isPublic ? join(folder, PUBLIC_FOLDER) : folder;
    await workload.makeContent(cells, place, progress, stop);
    made.push({ heading: offering.heading, ...(await offering.offer(cells, place, stop)) });
  }
  return {
    sections: made.map(({ heading, offers }) => ({ heading, offers })),
    routes: made.flatMap(({ routes = [] }) => routes),
    places: made.flatMap(({ places = [] }) => places),
  };
}
