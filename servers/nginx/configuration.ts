import { readFileSync } from "node:fs";
import { SCRATCH } from "../../harness/lab/host.js";
import type { Origin } from "../../harness/lab/lab.js";
import { linkOf } from "../../harness/lab/link.js";
import { isFair, socketBufferBytes } from "../../harness/lab/tuning.js";
import { packagePath } from "../../harness/package-root.js";
import type { TuningChange } from "../../harness/results/run.js";
import type { Levels } from "../../harness/study/factor.js";

export const FOLDER = `${SCRATCH}/nginx`;
const MIB = 2 ** 20;

function fill(template: string, values: Readonly<Record<string, string>>): string {
  const text = readFileSync(packagePath("servers", "nginx", template), "utf8").replace(/^# .*\n/, "");
  return text.replace(/\{\{(\w+)\}\}/g, (_, name: string) => {
    const value = values[name];
    if (value === undefined) throw new Error(`${template} has no value for ${name}`);
    return value.trimEnd().replace(/\n(?=.)/g, "\n    ");
  });
}

function fairDirectives(settings: Levels): TuningChange[] {
  const where = "nginx.conf, in http {}";
  // No larger than the link needs: nginx sends a lost packet again only after all that is buffered.
  const streamBufferKib = Math.max(64, Math.ceil((2 * linkOf(settings).bdpBytes) / 1024));
  return [
    {
      where,
      line: `http3_stream_buffer_size ${streamBufferKib}k;`,
      stock: "64k",
      why: "nginx keeps no more than this of an HTTP/3 response in flight",
    },
    {
      where,
      line: "quic_gso on;",
      stock: "off",
      why: "QUIC hands the kernel trains of packets, as TCP does",
    },
    {
      where,
      line: "ssl_conf_command Ciphersuites TLS_AES_128_GCM_SHA256;",
      stock: "the client's choice",
      why: "both protocols and all clients use the same cipher",
    },
  ];
}

function fairSocket(settings: Levels): string {
  const size = `${socketBufferBytes(settings) / MIB}m`;
  return ` rcvbuf=${size} sndbuf=${size}`;
}

export function tuningChanges(settings: Levels): TuningChange[] {
  if (!isFair(settings)) return [];
  const listen: TuningChange = {
    where: "nginx.conf, in server {}",
    line: `listen 443 quic${fairSocket(settings)};`,
    stock: "net.core.rmem_default and wmem_default",
    why: "a UDP socket's buffers do not grow by themselves as TCP's do",
  };
  return [...fairDirectives(settings), listen];
}

export function keyPaths({ hostname }: Origin): { certificate: string; key: string } {
  return { certificate: `${FOLDER}/${hostname}.pem`, key: `${FOLDER}/${hostname}.key` };
}

export function configuration(settings: Levels, origins: readonly Origin[]): string {
  const fair = isFair(settings);
  const servers = origins.map((origin) =>
    fill("server.conf", {
      address: origin.address,
      hostname: origin.hostname,
      fair_socket: fair ? fairSocket(settings) : "",
      ...keyPaths(origin),
    }),
  );
  return fill("nginx.conf", {
    folder: FOLDER,
    fair_directives: fair
      ? fairDirectives(settings)
          .map(({ line }) => line)
          .join("\n")
      : "",
    servers: servers.join("\n"),
  });
}
