import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer, isIP, isIPv6 } from "node:net";
import { hostname, networkInterfaces } from "node:os";
import { codeOf, InputError, MachineError, messageOf } from "../errors.js";
import { isRoot } from "../lab/local/namespaces.js";
import { hostSysctl } from "../lab/sysctl.js";
import { quoted } from "../study/quoted.js";

const HOST_NAME = /^(?=.{1,253}$)[a-z\d_]([a-z\d_-]{0,61}[a-z\d])?(\.[a-z\d_]([a-z\d_-]{0,61}[a-z\d])?)*$/;

function isAddress(text: string): boolean {
  return isIP(text) !== 0 && !text.includes("%");
}

export function parseAddress(text: string): string {
  if (isAddress(text)) return text;
  throw new InputError(`--listen: ${quoted(text)} is no IP address`, "0.0.0.0 stands for all of IPv4.");
}

export function parseName(text: string): string {
  const name = text.trim().toLowerCase();
  // A browser takes a name that ends in a number for an address.
  if (
    isAddress(name) ||
    (HOST_NAME.test(name) && !/(^|\.)(\d+|0x[\da-f]*)$/.test(name) && URL.canParse(`https://${name}`))
  )
    return name;
  throw new InputError(`--name: ${quoted(text)} is neither a host name nor an IP address`);
}

export function parsePort(text: string): number {
  const port = /^\d{1,5}$/.test(text) ? Number(text) : 0;
  if (port >= 1 && port <= 65_535) return port;
  throw new InputError(`--port: ${quoted(text)} is no port from 1 to 65535`);
}

export function isRootsPort(port: number): boolean {
  return port < Number(hostSysctl("net.ipv4.ip_unprivileged_port_start") ?? 1024);
}

export function defaultPort(): number {
  return isRoot() || !isRootsPort(443) ? 443 : 8443;
}

export function isWildcard(address: string): boolean {
  return /^[0:.]+$/.test(address);
}

/** As a URL has it. */
export function authorityOf(name: string, port: number): string {
  return `${isIPv6(name) ? `[${name}]` : name}:${port}`;
}

/** Those by which a client may reach the address, the likeliest for another machine first. */
export function namesOf(address: string, interfaces = networkInterfaces()): string[] {
  if (!isWildcard(address)) return [address];
  const isVirtual = (device: string): number =>
    Number(/^(lo$|docker|podman|cni|br-|veth|virbr)/.test(device));
  const addresses = Object.entries(interfaces)
    .sort(([a], [b]) => isVirtual(a) - isVirtual(b) || Number(a === "lo") - Number(b === "lo"))
    .flatMap(([, each = []]) => each.map((one) => one.address))
    .filter((own) => isIP(own) === isIP(address) && !own.startsWith("fe80:"));
  const own = hostname().toLowerCase();
  return [...new Set([...addresses, ...(HOST_NAME.test(own) ? [own] : []), "localhost"])];
}

/** Refuses, before any content is made, what the server could not listen on. */
export async function requireFreePort(address: string, port: number): Promise<void> {
  const [tcp, udp] = [createServer(), createSocket(isIPv6(address) ? "udp6" : "udp4")];
  let kind = "TCP";
  try {
    await once(tcp.listen({ host: address, port, ipv6Only: true }), "listening");
    kind = "UDP";
    await once(udp.bind(port, address), "listening");
  } catch (error) {
    if (codeOf(error) === "EADDRNOTAVAIL")
      throw new InputError(`--listen: this machine has no address ${address}`);
    const causes: Record<string, string> = { EADDRINUSE: "another program has it", EACCES: "it needs root" };
    throw new MachineError(
      `cannot listen on ${kind} port ${port} of ${address}: ${causes[codeOf(error) ?? ""] ?? messageOf(error)}`,
      "--port names another in place of 443, and --listen another address.",
    );
  } finally {
    await Promise.all([new Promise((done) => tcp.close(done)), new Promise<void>((done) => udp.close(done))]);
  }
}
