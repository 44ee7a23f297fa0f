import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { catalogFor } from "../cli/catalog.js";
import { findCpuController } from "../harness/lab/cgroups.js";
import { usableCores } from "../harness/lab/cores.js";
import { openLocalLab } from "../harness/lab/local/local-lab.js";
import { readBackFile } from "../harness/lab/read-back.js";
import { claimMachine } from "../harness/machine/prepare.js";
import { packetFile } from "../harness/probes/packets.js";
import { outputOf } from "../harness/process.js";
import { baseLayer } from "../harness/toolbox/layer.js";
import { schemaOf } from "../harness/trial/catalog.js";
import { runTrial } from "../harness/trial/run-trial.js";
import { newFolder, withoutRoot } from "./quicgap.fixture.js";

const { signal } = new AbortController();
const progress = { say() {}, step: (_title, work) => work(() => {}) };
const catalog = catalogFor("download");
const cell = {
  client: "curl",
  server: "nginx",
  protocol: "h2",
  size: "20MB",
  parallel: "1",
  link: "1gbit",
  tuning: "fair",
};
const groupOf = (end) => join(findCpuController().root, `quicgap-${end}`);

let machine;
let lab;
let contentFolder;
beforeAll(async () => {
  machine = await claimMachine(progress, signal);
  if (!withoutRoot) mkdirSync(groupOf("sender"), { recursive: true });
  lab = await openLocalLab();
  contentFolder = newFolder();
  await catalog.workload.makeContent([cell], contentFolder, progress, signal);
});
afterAll(async () => {
  await lab?.[Symbol.asyncDispose]();
  machine?.[Symbol.dispose]();
});

async function trialWith(levels) {
  const settings = { ...cell, ...levels };
  const planned = { id: "t", round: 1, purpose: "measure", cell: { factors: settings, settings } };
  const { trial, evidence } = await runTrial({ catalog, lab, contentFolder, seed: 1 }, planned, signal);
  expect(trial.error).toBeNull();
  return { ...trial.metrics, kernel: readBackFile.read(evidence), packets: packetFile.read(evidence) };
}

test.skipIf(withoutRoot)("a killed run's cgroup is gone once the next lab is open", () => {
  expect(existsSync(groupOf("sender"))).toBe(false);
});

test.skipIf(withoutRoot).each(["receiver", "sender"])(
  "a quota holds the %s, for its own cell only",
  async (end) => {
    const limited = await trialWith({ protocol: "h3", [`${end}-cpu`]: "5%" });
    expect(limited.kernel[end].quota.throttledPeriods).toBeGreaterThan(0);
    expect(limited[`${end}CpuPercent`]).toBeLessThan(15);
    expect((await trialWith({})).kernel).toBeUndefined();
    expect(existsSync(groupOf(end))).toBe(false);
  },
);

test.skipIf(usableCores().length < 2)("the ends move to the cell's cores, and back", async () => {
  const usual = lab.cores;
  const [cpu] = usual.sender;
  const { kernel } = await trialWith({ "receiver-pin": String(cpu) });
  expect([kernel.receiver.cpus, lab.cores.receiver]).toEqual([[cpu], [cpu]]);
  expect(kernel.sender.cpus).not.toContain(cpu);
  expect((await trialWith({ "receiver-pin": "none" })).kernel.sender.cpus).toHaveLength(
    usableCores().flat().length,
  );
  await trialWith({});
  expect(lab.cores).toEqual(usual);
});

test.skipIf(withoutRoot).each(["h2", "h3"])(
  "without offloads, %s goes packet by packet",
  async (protocol) => {
    // 20 MB are more than 13,000 packets of 1500 bytes.
    const off = await trialWith({ protocol, offloads: "off" });
    expect(Math.min(off.stackPackets, off.packets.sender.DeviceSentPackets)).toBeGreaterThan(13_000);
    const after = await trialWith({ protocol });
    expect(Math.max(after.stackPackets, after.packets.sender.DeviceSentPackets)).toBeLessThan(10_000);
  },
);

test.skipIf(withoutRoot)("one offload's own factor overrides --offloads", async () => {
  const { stackPackets, packets } = await trialWith({ offloads: "off", tso: "on" });
  expect(stackPackets).toBeGreaterThan(13_000);
  expect(packets.sender.DeviceSentPackets).toBeLessThan(10_000);
});

test("sockets have the chosen buffers and congestion control, and the next cell has CUBIC again", async () => {
  const levels = { "udp-buffer": "100kB", "tcp-rmem": "300kB", "tcp-wmem": "200kB", "tcp-cc": "reno" };
  // socket(7): the kernel doubles what is asked for.
  expect((await trialWith({ ...levels, protocol: "h3" })).kernel.receiver).toMatchObject({
    sockets: [{ receiveBytes: 200_000 }],
    udpGrantedBytes: [200_000],
  });
  expect((await trialWith(levels)).kernel).toMatchObject({
    receiver: { sockets: [{ receiveBytes: 300_000 }] },
    sender: {
      sockets: [{ congestionControl: "reno" }],
      tcpMostBytes: 200_000,
      routeCongestionControl: "reno",
    },
  });
  await trialWith({});
  const argv = ["ip", "route", "show", "default"];
  const route = lab.sender.start({ name: "ip", account: "harness", layer: baseLayer, argv });
  expect(await outputOf("ip", route)).toContain("congctl cubic");
});

test.each([
  [{ "tcp-cc": "nosuch" }, /has no nosuch, only .*reno/],
  [{ "udp-buffer": "1GB" }, /sysctl -w net.core.rmem_max=1000000000/],
  [{ "receiver-cores": "1024" }, /the sender needs one/],
  [{ "receiver-cpu": "9.9GHz" }, /cpufreq|goes from/],
])("%o is unsupported, with the reason", (levels, reason) => {
  expect(schemaOf(catalog).unsupported({ ...cell, ...levels })).toMatch(reason);
});
