import { chromium } from "../clients/chromium/chromium.js";
import { curl } from "../clients/curl/curl.js";
import { curlRival } from "../clients/curl/rival.js";
import { curlVisitor } from "../clients/curl/visitor.js";
import { firefox } from "../clients/firefox/firefox.js";
import { load } from "../clients/load/load.js";
import { ngtcp2Client } from "../clients/ngtcp2/ngtcp2.js";
import { quiche as quicheClient } from "../clients/quiche/quiche.js";
import { scriptClients } from "../clients/script/script.js";
import { InputError } from "../harness/errors.js";
import { boundsProbe } from "../harness/probes/bounds.js";
import { captureProbe } from "../harness/probes/capture.js";
import { cpuProbe, receiverCpuProbe } from "../harness/probes/cpu.js";
import { linkProbe } from "../harness/probes/link.js";
import { packetProbe } from "../harness/probes/packets.js";
import { pingProbe } from "../harness/probes/ping.js";
import type { Probe } from "../harness/probes/probe.js";
import { profileProbe } from "../harness/probes/profile.js";
import { qlogProbe } from "../harness/probes/qlog.js";
import { readBackProbe } from "../harness/probes/read-back.js";
import { tcpWindowProbe } from "../harness/probes/tcp-window.js";
import { tunnelProbe } from "../harness/probes/tunnel.js";
import type { RunHeader } from "../harness/results/run.js";
import { quoted } from "../harness/study/quoted.js";
import type { Schema } from "../harness/study/study.js";
import { type Catalog, schemaOf } from "../harness/trial/catalog.js";
import type { Client } from "../harness/trial/client.js";
import { heldAt, type Venue } from "../harness/trial/venue.js";
import { caddy } from "../servers/caddy/caddy.js";
import { nginx } from "../servers/nginx/nginx.js";
import { nginxRival } from "../servers/nginx/rival.js";
import { ngtcp2Server } from "../servers/ngtcp2/ngtcp2.js";
import { outsideServer } from "../servers/outside/outside.js";
import { quiche as quicheServer } from "../servers/quiche/quiche.js";
import { scriptServers } from "../servers/script/script.js";
import { downloadWithRivals } from "../workloads/download/rivals/with-rivals.js";
import { urlFactor } from "../workloads/download/url/factors.js";
import { urlDownload } from "../workloads/download/url/url-download.js";
import { requests } from "../workloads/requests/requests.js";
import { iperfClient, iperfServer } from "../workloads/tunnel/programs.js";
import { tunnel } from "../workloads/tunnel/tunnel.js";
import { video } from "../workloads/video/video.js";
import { web } from "../workloads/web/web.js";
import { venueOf } from "./ends.js";

const fetchers: readonly Client[] = [curl, chromium, firefox, ngtcp2Client, quicheClient];
export const clients: readonly Client[] = [...fetchers, load];
export const servers: Catalog["servers"] = [nginx, caddy, ngtcp2Server, quicheServer];
const probes: readonly Probe[] = [
  cpuProbe,
  packetProbe,
  tunnelProbe,
  pingProbe,
  linkProbe,
  tcpWindowProbe,
  boundsProbe,
  captureProbe,
  profileProbe,
  qlogProbe,
  readBackProbe,
];

const outside: Catalog = {
  workload: urlDownload(curlVisitor),
  clients: [curlVisitor],
  servers: [outsideServer],
  probes: [receiverCpuProbe],
  isOutside: true,
};

export const catalogs: readonly Catalog[] = [
  {
    workload: downloadWithRivals({ client: curlRival, server: nginxRival }),
    clients: fetchers,
    servers,
    probes,
    folders: { client: scriptClients, server: scriptServers },
    variant: { key: urlFactor.name, catalog: outside },
  },
  { workload: video, clients: fetchers, servers, probes },
  { workload: web, clients: fetchers, servers, probes },
  { workload: requests, clients: [load], servers, probes, folders: { server: scriptServers } },
  { workload: tunnel, clients: [iperfClient], servers: [iperfServer], probes },
];

export function catalogFor(workload: string, venue?: Venue): Catalog {
  const catalog = catalogs.find((candidate) => candidate.workload.name === workload);
  if (catalog === undefined)
    throw new InputError(`this quicgap has no workload ${quoted(workload)}`, "A newer release may have it.");
  return heldAt(catalog, venue);
}

export function schemasAt(venue?: Venue): Schema[] {
  return catalogs.map((catalog) => schemaOf(heldAt(catalog, venue)));
}

export function catalogOfRun({ study, ends }: RunHeader): Catalog {
  return catalogFor(study.workload, venueOf(ends));
}
