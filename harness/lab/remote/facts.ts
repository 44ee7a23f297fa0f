import { createHash } from "node:crypto";
import { readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { cpus, hostname, release, totalmem } from "node:os";
import { basename, join } from "node:path";
import { cachePath } from "../../toolbox/cache.js";
import { usableCores } from "../cores.js";
import { hostSysctl } from "../sysctl.js";

/** Those on which quicgap's choices depend, by the end whose value counts. */
export const SYSCTLS = {
  sender: ["net.core.wmem_max", "net.ipv4.tcp_wmem", "net.ipv4.tcp_available_congestion_control"],
  receiver: [
    "net.core.rmem_max",
    "net.core.rmem_default",
    "net.ipv4.tcp_rmem",
    "kernel.apparmor_restrict_unprivileged_userns",
  ],
} as const;

export interface Whereabouts {
  /** The same for all that share a running kernel, and so its cores. */
  readonly kernel: string;
  /** The same for all that share its network too. */
  readonly network: string;
}

/** What a host says of itself. */
export interface Facts {
  readonly whereabouts: Whereabouts;
  readonly pid: number;
  readonly cpu: string;
  readonly kernel: string;
  readonly memoryBytes: number;
  /** With those that it may not use. */
  readonly cpuCount: number;
  readonly physical: readonly (readonly number[])[];
  readonly sysctls: Readonly<Record<string, string | undefined>>;
  /** The host's own side of the SSH connection. */
  readonly login?: { readonly address: string; readonly port: number };
}

export function whereabouts(): Whereabouts {
  const kernel = readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
  return { kernel, network: `${kernel} ${readlinkSync("/proc/self/ns/net")}` };
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

/** For one run's files. Hosts may share a home folder, and after a reboot no setting is left to restore. */
export function ownFolder(): string {
  const { kernel, network } = whereabouts();
  return join(cachePath("ends"), [hostname(), kernel, network].map(digest).join("-"));
}

/** What a run left when its host went down. */
export function removeEarlierBoots(): void {
  const [host, boot] = basename(ownFolder()).split("-");
  for (const name of readdirSync(cachePath("ends"))) {
    if (name.startsWith(`${host}-`) && !name.startsWith(`${host}-${boot}-`))
      rmSync(join(cachePath("ends"), name), { recursive: true, force: true });
  }
}

export function readFacts(): Facts {
  const [, , address, port] = (process.env.SSH_CONNECTION ?? "").split(" ");
  return {
    whereabouts: whereabouts(),
    pid: process.pid,
    cpu: cpus()[0]?.model.trim() ?? process.arch,
    kernel: release(),
    memoryBytes: totalmem(),
    cpuCount: cpus().length,
    physical: usableCores(),
    sysctls: Object.fromEntries(
      [...SYSCTLS.sender, ...SYSCTLS.receiver].map((name) => [name, hostSysctl(name)]),
    ),
    ...(address && { login: { address, port: Number(port) } }),
  };
}
