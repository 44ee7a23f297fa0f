import { afterEach, describe, expect, it, vi } from "vitest";
import { discloseKernelTuning, receiverEnvironment, socketBufferBytes, tcpSettings } from "./tuning.js";

const sysctls = vi.hoisted(() => new Map<string, string>());
vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  const readFileSync = (path: string, encoding: "utf8"): string => {
    if (!path.startsWith("/proc/sys/")) return fs.readFileSync(path, encoding);
    const text = sysctls.get(path.slice("/proc/sys/".length));
    if (text === undefined) throw new Error("hidden");
    return text;
  };
  return { ...fs, readFileSync };
});
afterEach(() => sysctls.clear());

const MIB = 2 ** 20;
const fair = { link: "1gbit", tuning: "fair" };
const stock = { ...fair, tuning: "stock" };

describe("kernel tuning", () => {
  it("sizes sockets for the link and its queue, in whole MiB and from 4", () => {
    // 30 ms of 10 Gbit/s are 37.5 MB, or 35.8 MiB.
    expect(socketBufferBytes({ link: "10gbit", rtt: "10ms" })).toBe(36 * MIB);
    // With no delay, 2 MiB are taken to be in flight, beside a queue of 25 MB, or 23.8 MiB.
    expect(socketBufferBytes({ link: "10gbit" })).toBe(26 * MIB);
    expect(socketBufferBytes({ link: "1mbit" })).toBe(4 * MIB);
  });

  it("starts TCP with twice what UDP asks for, since the kernel doubles only the latter", () => {
    const rmem = tcpSettings(fair).find(({ name }) => name === "net.ipv4.tcp_rmem");
    expect(receiverEnvironment(fair).QUICGAP_UDP_BUFFER_BYTES).toBe(String(4 * MIB));
    expect(rmem?.value.split(" ")[1]).toBe(String(8 * MIB));
  });

  it("gives a stock cell the machine's values, or the kernel's where they are hidden, and no preload", () => {
    sysctls.set("net/ipv4/tcp_rmem", "1\t2\t3\n");
    expect(tcpSettings(stock).map(({ value }) => value)).toEqual(["1 2 3", "4096 16384 4194304", "0", "0"]);
    expect(receiverEnvironment(stock)).toEqual({});
    expect(discloseKernelTuning(stock).changes).toBeUndefined();
  });

  it("discloses every sysctl that a fair cell sets", () => {
    // Only with a path MTU does it set them all.
    const narrow = { ...fair, "path-mtu": "1400" };
    const lines = discloseKernelTuning(narrow).changes?.map(({ line }) => line);
    for (const { name, value } of tcpSettings(narrow)) expect(lines).toContain(`${name} = ${value}`);
  });

  it("owns up, with the cure, only when the machine caps UDP below TCP", () => {
    const unequal = (): string => discloseKernelTuning(fair).unequal?.join("\n") ?? "";
    sysctls.set("net/core/rmem_max", "212992\n");
    expect(unequal()).toMatch(/212992 bytes.*net\.core\.rmem_max=4194304/);
    sysctls.set("net/core/rmem_max", "4194304\n");
    expect(unequal()).not.toContain("rmem_max");
    sysctls.set("net/core/wmem_max", "212992\n");
    expect(unequal()).toMatch(/send buffer of 212992 bytes.*net\.core\.wmem_max=4194304/);
  });
});
