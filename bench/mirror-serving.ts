import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Lab, Origin } from "../harness/lab/lab.js";
import type { Protocol } from "../harness/lab/protocol.js";
import { usedNs } from "../harness/probes/cpu-usage.js";
import { outputOf } from "../harness/process.js";
import type { Levels } from "../harness/study/factor.js";
import { baseLayer } from "../harness/toolbox/layer.js";
import type { Route } from "../harness/trial/server.js";
import { logWith } from "../harness/trial/server-log.js";
import { nginx } from "../servers/nginx/nginx.js";
import { curlFlags, ON_ONE_CONNECTION, serverTrial } from "../servers/nginx/replay.fixture.js";
import { type Benchmark, type Figure, median, under } from "./figure.js";
import { inLab } from "./lab-session.js";

const OBJECT_COUNT = 1000;
const PAIR_COUNT = 41;
const QUIET_MS = 20;

interface Site {
  readonly lab: Lab;
  readonly settings: Levels;
  readonly origins: readonly Origin[];
  readonly folder: string;
  readonly routes: readonly Route[];
}

interface Load {
  readonly startMs: number;
  readonly loadMs: number;
  readonly serverCpuMs: number;
}

/** Log-logistic around 8 kB, with a tail to 1 MB, in a scattered order. */
function sizeBytes(index: number): number {
  const share = (((index * 617) % OBJECT_COUNT) + 0.5) / OBJECT_COUNT;
  return Math.ceil(Math.min(1e6, 8000 * (share / (1 - share)) ** 0.8));
}

/** What nginx sends for a file of a plain folder. */
function folderHeaders(): Route["headers"] {
  return [
    ["content-type", "application/octet-stream"],
    ["cache-control", "no-store"],
    ["etag", `"${randomBytes(6).toString("hex")}"`],
    ["last-modified", "Tue, 01 Oct 2024 12:00:00 GMT"],
    ["access-control-allow-origin", "*"],
  ];
}

function recordedHeaders(): Route["headers"] {
  return [
    ["content-type", "application/javascript; charset=utf-8"],
    ["cache-control", "public, max-age=31536000, immutable"],
    ["etag", `"${randomBytes(16).toString("hex")}"`],
    ["last-modified", "Tue, 01 Oct 2024 12:00:00 GMT"],
    ["vary", "Accept-Encoding"],
    ["access-control-allow-origin", "*"],
    ["strict-transport-security", "max-age=31536000; includeSubDomains"],
    ["x-content-type-options", "nosniff"],
    ["age", "86400"],
  ];
}

const HEADER_SETS = { "the folder's headers": folderHeaders, "nine typical headers": recordedHeaders };

function writeObject(folder: string, hostname: string, index: number): Omit<Route, "headers"> {
  const path = `asset-${index}.${randomBytes(8).toString("hex")}.js`;
  writeFileSync(join(folder, path), randomBytes(sizeBytes(index)));
  return { method: "GET", url: `https://${hostname}/${path}`, status: 200, path };
}

async function load(site: Site, protocol: Protocol, asRoutes: boolean): Promise<Load> {
  const { lab, origins, routes } = site;
  const trial = await serverTrial(lab, site.settings, origins);
  const beforeMs = performance.now();
  const replay = asRoutes ? { routes, advertisesHttp3: false, isRevisited: false } : undefined;
  const server = await nginx.start(trial, site.folder, replay);
  const startMs = performance.now() - beforeMs;

  const argv = ["curl", ...curlFlags(protocol, origins), ...ON_ONE_CONNECTION, "--config", "-"];
  const curl = lab.receiver.start({ name: "curl", account: "receiver", layer: baseLayer, argv });
  const cpu = lab.sender.recordCpu("sender", 1000);
  await Promise.all([lab.sender.settle("sender", QUIET_MS), lab.receiver.settle("receiver", QUIET_MS)]);
  await cpu.open();
  const askedMs = performance.now();
  await outputOf("curl", curl, routes.map(({ url }) => `url = ${url}\noutput = /dev/null\n`).join(""));
  const loadMs = performance.now() - askedMs;
  const serverCpuMs = usedNs(await cpu.close()) / 1e6;

  const served = (await logWith(server, routes)).filter(({ status }) => status === 200);
  const connectionCount = new Set(served.map(({ connection }) => connection)).size;
  if (served.length !== routes.length || connectionCount !== 1)
    throw new Error(
      `nginx served ${served.length} of ${routes.length} objects, on ${connectionCount} connections`,
    );
  return { startMs, loadMs, serverCpuMs };
}

async function compare(site: Site, protocol: Protocol, label: string): Promise<Figure[]> {
  const pairs: { mirror: Load; plain: Load }[] = [];
  for (let index = 0; index < PAIR_COUNT; index++) {
    const isMirrorFirst = index % 2 === 0;
    const first = await load(site, protocol, isMirrorFirst);
    const second = await load(site, protocol, !isMirrorFirst);
    pairs.push(isMirrorFirst ? { mirror: first, plain: second } : { mirror: second, plain: first });
  }
  const both = (what: string, field: keyof Load): Figure => {
    const [mirrorMs, plainMs] = (["mirror", "plain"] as const).map((side) =>
      median(pairs.map((pair) => pair[side][field])).toFixed(0),
    );
    return {
      what: `${protocol}, ${label}: ${what}, as a mirror and as a folder`,
      measured: `${mirrorMs} and ${plainMs} ms`,
    };
  };
  const extraPercent = 100 * (median(pairs.map(({ mirror, plain }) => mirror.loadMs / plain.loadMs)) - 1);
  return [
    under(
      `${protocol}, ${label}: extra time for 1,000 objects as a mirror, at 1 Gbit/s`,
      extraPercent,
      5,
      "%",
    ),
    both("time for those objects", "loadMs"),
    both("nginx's CPU time", "serverCpuMs"),
    both("nginx's start", "startMs"),
  ];
}

export const mirrorServing: Benchmark = (folder) =>
  inLab(
    async (linkFor) => {
      const { lab, settings, plan } = linkFor({ link: "1gbit" }, 0);
      await (await lab.configure(settings, plan)).start();
      const origins = await lab.origins(1);
      const hostname = origins[0]?.hostname ?? "";
      const objects = Array.from({ length: OBJECT_COUNT }, (_, index) =>
        writeObject(folder, hostname, index),
      );
      const figures: Figure[] = [];
      for (const [label, headersOf] of Object.entries(HEADER_SETS)) {
        const routes = objects.map((object) => ({ ...object, headers: headersOf() }));
        for (const protocol of ["h2", "h3"] as const)
          figures.push(...(await compare({ lab, settings, origins, folder, routes }, protocol, label)));
      }
      return figures;
    },
    [nginx.layer({})],
  );
