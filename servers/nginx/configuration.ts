import { SCRATCH } from "../../harness/lab/host.js";
import type { Origin } from "../../harness/lab/lab.js";
import { linkOf } from "../../harness/lab/link.js";
import { isFair, socketBufferBytes } from "../../harness/lab/tuning.js";
import type { TuningChange } from "../../harness/results/run.js";
import type { Levels } from "../../harness/study/factor.js";
import { fill } from "./template.js";

export const FOLDER = `${SCRATCH}/nginx`;
const MIB = 2 ** 20;

/** The files that nginx reads as it starts. */
export interface Setup {
  /** By name, both in `FOLDER` and in the trial's evidence. */
  readonly saved: Readonly<Record<string, string>>;
  /** By path. These are secret or bulky. */
  readonly unsaved: ReadonlyMap<string, string>;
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

/** The templates' values that `--tuning stock` leaves empty. */
export function fairValues(settings: Levels): Record<"fair_socket" | "fair_directives", string> {
  if (!isFair(settings)) return { fair_socket: "", fair_directives: "" };
  const lines = fairDirectives(settings).map(({ line }) => line);
  return { fair_socket: fairSocket(settings), fair_directives: lines.join("\n") };
}

function keyPaths({ hostname }: Origin): { certificate: string; key: string } {
  return { certificate: `${FOLDER}/${hostname}.pem`, key: `${FOLDER}/${hostname}.key` };
}

export function configuration(settings: Levels, origins: readonly Origin[]): string {
  const fair = fairValues(settings);
  const servers = origins.map((origin) =>
    fill("server.conf", { address: origin.address, hostname: origin.hostname, ...fair, ...keyPaths(origin) }),
  );
  return fill("nginx.conf", { folder: FOLDER, ...fair, servers: servers.join("\n") });
}

export function folderSetup(settings: Levels, origins: readonly Origin[]): Setup {
  const keys = origins.flatMap((origin): [string, string][] => [
    [keyPaths(origin).certificate, origin.certificatePem],
    [keyPaths(origin).key, origin.keyPem],
  ]);
  return { saved: { "nginx.conf": configuration(settings, origins) }, unsaved: new Map(keys) };
}
