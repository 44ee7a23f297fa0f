import { randomBytes } from "node:crypto";
import type { Origin } from "../../harness/lab/lab.js";
import type { Levels } from "../../harness/study/factor.js";
import type { Replay } from "../../harness/trial/server.js";
import { FOLDER, factorValues, fairValues, type Setup } from "./configuration.js";
import { nearestMapEntries } from "./nearest.js";
import { lookupLocations } from "./route-lookup.js";
import { responseLocations, routeMaps, standingHeaders } from "./route-responses.js";
import { authorityOf, type Target, targetOf } from "./route-target.js";
import { fill } from "./template.js";

/** An address and port, with the routes of all its names. It needs no `server_name`, as they share a certificate. */
interface Listener {
  readonly origin: Origin;
  readonly targets: Target[];
}

function listenersOf(origins: readonly Origin[], routes: Replay["routes"]): Map<string, Listener> {
  const listeners = new Map<string, Listener>();
  const byAuthority = new Map<string, Listener>();
  for (const origin of origins) {
    const socket = `${origin.address}:${origin.port ?? 443}`;
    const listener = listeners.get(socket) ?? { origin, targets: [] };
    listeners.set(socket, listener);
    if (!origin.isFallback) byAuthority.set(authorityOf(origin.hostname, origin.port), listener);
  }
  for (const [id, route] of routes.entries()) {
    const target = targetOf(route, id);
    const isFinal = Number.isInteger(route.status) && route.status >= 200 && route.status <= 599;
    if (target && isFinal) byAuthority.get(target.authority)?.targets.push(target);
  }
  return listeners;
}

/** `beside` is more for `http {}`, after the replay's servers. */
export function replaySetup(
  settings: Levels,
  origins: readonly Origin[],
  replay: Replay,
  beside: readonly string[] = [],
): Setup {
  const unsaved = new Map<string, string>();
  const paths = new Map<string, string>();
  // nginx parses a file only once, however many servers name it.
  const stored = (text: string, extension: string): string => {
    const path = paths.get(text) ?? `${FOLDER}/${paths.size}.${extension}`;
    paths.set(text, path);
    unsaved.set(path, text);
    return path;
  };
  const values = { ...fairValues(settings), ...factorValues(settings) };
  const listeners = listenersOf(origins, replay.routes);
  const servers = [...listeners].map(([socket, { origin, targets }]) =>
    fill("replay-server.conf", {
      ...values,
      socket,
      folder: FOLDER,
      certificate: stored(origin.certificatePem, "pem"),
      key: stored(origin.keyPem, "key"),
      routes: stored(lookupLocations(targets) + responseLocations(targets, replay.advertisesHttp3), "conf"),
    }),
  );
  const main = fill("replay.conf", {
    ...values,
    folder: FOLDER,
    // nginx wants 80 bytes.
    ticket_key: stored(randomBytes(60).toString("base64"), "key"),
    route_maps: stored(routeMaps([...listeners.values()].flatMap(({ targets }) => targets)), "conf"),
    nearest_map: stored(nearestMapEntries(), "conf"),
    servers: [...servers, ...beside].join("\n"),
  });
  const locations = fill("replay-locations.conf", {
    standing_headers: standingHeaders(replay.advertisesHttp3).join("\n"),
  });
  return { saved: { "nginx.conf": main, "nginx-locations.conf": locations }, unsaved };
}
