import { randomBytes } from "node:crypto";
import type { Origin } from "../../harness/lab/lab.js";
import type { Levels } from "../../harness/study/factor.js";
import type { Replay } from "../../harness/trial/server.js";
import { FOLDER, factorValues, fairValues, NO_SOCKET_OPTIONS, type Setup } from "./configuration.js";
import { nearestMapEntries } from "./nearest.js";
import { literal } from "./quoting.js";
import { lookupLocations } from "./route-lookup.js";
import { responseLocations, routeMaps, standingHeaders } from "./route-responses.js";
import { authorityOf, type Target, targetOf } from "./route-target.js";
import { fill } from "./template.js";

/** An address and port with one certificate, and the routes of all its names. */
interface Listener {
  readonly socket: string;
  readonly origin: Origin;
  readonly names: string[];
  readonly targets: Target[];
}

const LONG_NAMES = "server_names_hash_bucket_size 512;\nserver_names_hash_max_size 8192;";

function listenersOf(origins: readonly Origin[], routes: Replay["routes"]): Listener[] {
  const listeners = new Map<string, Listener>();
  const byAuthority = new Map<string, Listener>();
  // A socket's first server gets the requests for names that no other has.
  for (const origin of [...origins].sort((a, b) => Number(b.isFallback ?? 0) - Number(a.isFallback ?? 0))) {
    const socket = `${origin.address}:${origin.port ?? 443}`;
    const key = `${socket} ${origin.certificatePem}`;
    const listener = listeners.get(key) ?? { socket, origin, names: [], targets: [] };
    listeners.set(key, listener);
    listener.names.push(origin.hostname);
    if (!origin.isFallback) byAuthority.set(authorityOf(origin.hostname, origin.port), listener);
  }
  for (const [id, route] of routes.entries()) {
    const target = targetOf(route, id);
    const isFinal = Number.isInteger(route.status) && route.status >= 200 && route.status <= 599;
    if (target && isFinal) byAuthority.get(target.authority)?.targets.push(target);
  }
  return [...listeners.values()];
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
  const firstOn = (socket: string): Origin | undefined =>
    listeners.find((each) => each.socket === socket)?.origin;
  // Only on a real host, which has one address for all.
  const sharesSockets = listeners.some(({ socket, origin }) => firstOn(socket) !== origin);
  const servers = listeners.map(({ socket, origin, names, targets }) =>
    fill("replay-server.conf", {
      ...values,
      ...(firstOn(socket) !== origin && NO_SOCKET_OPTIONS),
      names: sharesSockets ? `\nserver_name ${names.map(literal).join(" ")};` : "",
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
    route_maps: stored(routeMaps(listeners.flatMap(({ targets }) => targets)), "conf"),
    nearest_map: stored(nearestMapEntries(), "conf"),
    servers: [...(sharesSockets ? [LONG_NAMES] : []), ...servers, ...beside].join("\n"),
  });
  const locations = fill("replay-locations.conf", {
    standing_headers: standingHeaders(replay.advertisesHttp3).join("\n"),
  });
  return { saved: { "nginx.conf": main, "nginx-locations.conf": locations }, unsaved };
}
