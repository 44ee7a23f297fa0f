import { SCRATCH } from "../../harness/lab/host.js";
import type { Origin } from "../../harness/lab/lab.js";
import { isFair, socketBufferBytes } from "../../harness/lab/tuning.js";
import type { TuningChange } from "../../harness/results/run.js";
import { type Levels, optionalSettingOf } from "../../harness/study/factor.js";
import type { Serving } from "../../harness/trial/server.js";
import { backlog, capacityEvents, capacityLines, isUnderLoad, resumptionLines } from "./capacity.js";
import { IN_HTTP, limitRateLine, streamBufferLine, tunedStreamBufferBytes } from "./directives.js";
import { gsoFactor, limitRateFactor, streamBufferFactor } from "./factors.js";
import {
  bufferingLine,
  isProxy,
  originConfiguration,
  PROXY_LOCATION,
  PROXY_TUNING,
  upstreamLines,
} from "./proxy.js";
import { fill } from "./template.js";
import { cipherLine, tlsLines } from "./tls.js";
import { fairBodyBufferBytes, receives, STOCK_BODY_BUFFER_BYTES, UPLOAD_LINES } from "./uploads.js";
import { workerCount, workersFactor } from "./workers.js";

export const FOLDER = `${SCRATCH}/nginx`;
const MIB = 2 ** 20;

/** The files that nginx reads as it starts. */
export interface Setup {
  /** By name, both in `FOLDER` and in the trial's evidence. */
  readonly saved: Readonly<Record<string, string>>;
  /** By path. These are secret or bulky. */
  readonly unsaved: ReadonlyMap<string, string>;
}

/** Those of fair tuning, less what a factor sets: a factor's level is no part of the tuning. */
function fairDirectives(settings: Levels, serving: Serving): TuningChange[] {
  if (!isFair(settings)) return [];
  const changes: TuningChange[] = [];
  if (settings[streamBufferFactor.name] === undefined)
    changes.push({
      where: IN_HTTP,
      line: streamBufferLine(tunedStreamBufferBytes(settings)),
      stock: "64k",
      why: receives(settings)
        ? "this is the window of an HTTP/3 request, which so starts as large as TCP's receive buffer"
        : "nginx keeps no more than this of an HTTP/3 response in flight",
    });
  if (settings[gsoFactor.name] === undefined)
    changes.push({
      where: IN_HTTP,
      line: "quic_gso on;",
      stock: "off",
      why: "QUIC hands the kernel trains of packets, as TCP does",
    });
  if (settings.cipher === undefined)
    changes.push({
      where: IN_HTTP,
      line: cipherLine(settings, "aes128"),
      stock: "the client's choice",
      why: "both protocols and all clients use the same cipher",
    });
  if (receives(settings) && fairBodyBufferBytes(settings) > STOCK_BODY_BUFFER_BYTES)
    changes.push({
      where: IN_HTTP,
      line: `client_body_buffer_size ${fairBodyBufferBytes(settings) / 1024}k;`,
      stock: "16k",
      why: "over every protocol, nginx writes a request's body to its file in pieces of this size",
    });
  if (isProxy(settings)) changes.push(...PROXY_TUNING);
  else if (isUnderLoad(serving))
    changes.push({
      where: IN_HTTP,
      line: "open_file_cache max=1000;",
      stock: "off",
      why: "a file is not opened anew for each request",
    });
  return changes;
}

function fairEvents(settings: Levels): TuningChange[] {
  if (!isFair(settings) || !receives(settings)) return [];
  const why = "nginx reads all QUIC packets that are waiting, and not one in each turn of its event loop";
  return [{ where: "nginx.conf, in events {}", line: "multi_accept on;", stock: "off", why }];
}

export function factorLines(settings: Levels): string[] {
  const bufferBytes = optionalSettingOf(settings, streamBufferFactor);
  const gso = optionalSettingOf(settings, gsoFactor);
  const rateBps = optionalSettingOf(settings, limitRateFactor);
  return [
    ...(bufferBytes === undefined ? [] : [streamBufferLine(bufferBytes)]),
    ...(gso === undefined ? [] : [`quic_gso ${gso};`]),
    ...(rateBps === undefined ? [] : [limitRateLine(rateBps)]),
    ...(isProxy(settings) ? [bufferingLine(settings)] : []),
    ...tlsLines(settings),
  ];
}

function fairSocket(settings: Levels): string {
  const size = `${socketBufferBytes(settings) / MIB}m`;
  return ` rcvbuf=${size} sndbuf=${size}`;
}

export function tuningChanges(settings: Levels, serving: Serving = {}): TuningChange[] {
  if (!isFair(settings)) return [];
  const listen: TuningChange = {
    where: "nginx.conf, in server {}",
    line: `listen 443 quic${fairSocket(settings)};`,
    stock: "net.core.rmem_default and wmem_default",
    why: "a UDP socket's buffers do not grow by themselves as TCP's do",
  };
  return [...fairEvents(settings), ...fairDirectives(settings, serving), listen];
}

/** The templates' values that `--tuning stock` leaves empty, unless a factor sets a directive. */
export function fairValues(
  settings: Levels,
  serving: Serving = {},
): Record<"fair_socket" | "fair_directives", string> {
  const lines = [...fairDirectives(settings, serving).map(({ line }) => line), ...factorLines(settings)];
  return { fair_socket: isFair(settings) ? fairSocket(settings) : "", fair_directives: lines.join("\n") };
}

/** The templates' values that only factors change. */
export function factorValues(
  settings: Levels,
  serving: Serving = {},
): Record<"workers" | "reuseport" | "more_fields", string> {
  const workers = workerCount(settings);
  return {
    workers: String(workers),
    // On a shared socket, a QUIC connection's packets would go to any worker.
    reuseport: workers > 1 ? " reuseport" : "",
    more_fields: [
      workersFactor.name in settings ? ',"worker":$pid' : "",
      "aes" in settings ? ',"offered":"$ssl_ciphers"' : "",
      isProxy(settings) ? ',"origin":"$upstream_status"' : "",
      serving.resumption ? ',"resumed":"$ssl_session_reused","early":"$ssl_early_data"' : "",
    ].join(""),
  };
}

/** For all but the first server of an address: nginx takes a socket's options only once. */
export const NO_SOCKET_OPTIONS = { reuseport: "", backlog: "", fair_socket: "" } as const;

function keyPaths({ hostname }: Pick<Origin, "hostname">): { certificate: string; key: string } {
  return { certificate: `${FOLDER}/${hostname}.pem`, key: `${FOLDER}/${hostname}.key` };
}

/** The templates' values that follow from what the workload needs. */
function servingValues(settings: Levels, serving: Serving): Record<string, string> {
  const { uploadFolder } = serving;
  const lines = [
    ...capacityLines(serving),
    ...resumptionLines(serving),
    ...(isProxy(settings) ? upstreamLines(serving) : []),
    ...(uploadFolder === undefined ? [] : UPLOAD_LINES),
    // They would be a good part of a small response.
    ...(isUnderLoad(serving) ? [] : [fill("for-browsers.conf", {}).trim()]),
  ];
  const locations = [
    ...(uploadFolder === undefined ? [] : [fill("uploads.conf", { upload_folder: uploadFolder })]),
    ...(isProxy(settings) ? [PROXY_LOCATION] : []),
  ];
  return {
    events: [...capacityEvents(settings, serving), ...fairEvents(settings).map(({ line }) => line)].join(
      "\n",
    ),
    backlog: backlog(serving),
    log_buffer: serving.requests === undefined ? "" : " buffer=256k flush=100ms",
    body_folder: uploadFolder ?? "/tmp/body",
    body_bytes: uploadFolder === undefined ? "$body_bytes_sent" : "$received_bytes",
    locations: locations.map((text) => `\n${text}`).join(""),
    for_workload: lines.join("\n"),
  };
}

export function configuration(
  settings: Levels,
  origins: readonly Pick<Origin, "address" | "hostname">[],
  serving: Serving = {},
): string {
  const values = {
    ...fairValues(settings, serving),
    ...factorValues(settings, serving),
    ...servingValues(settings, serving),
  };
  const servers = origins.map((origin) =>
    fill("server.conf", {
      address: origin.address,
      hostname: origin.hostname,
      ...values,
      ...(origins.find(({ address }) => address === origin.address) !== origin && NO_SOCKET_OPTIONS),
      ...keyPaths(origin),
    }),
  );
  return fill("nginx.conf", { folder: FOLDER, ...values, servers: servers.join("\n") });
}

export function folderSetup(settings: Levels, origins: readonly Origin[], serving: Serving): Setup {
  const keys = origins.flatMap((origin): [string, string][] => [
    [keyPaths(origin).certificate, origin.certificatePem],
    [keyPaths(origin).key, origin.keyPem],
  ]);
  const saved = {
    "nginx.conf": configuration(settings, origins, serving),
    ...(isProxy(settings) && { "nginx-origin.conf": originConfiguration(FOLDER, serving) }),
  };
  return { saved, unsaved: new Map(keys) };
}
