import { truncateSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { catalogFor } from "../cli/catalog.js";
import { curl } from "../clients/curl/curl.js";
import { openLocalLab } from "../harness/lab/local/local-lab.js";
import { hostSysctl } from "../harness/lab/tuning.js";
import { claimMachine } from "../harness/machine/prepare.js";
import { usageOf } from "../harness/probes/cpu-usage.js";
import { outputOf } from "../harness/process.js";
import { baseLayer } from "../harness/toolbox/layer.js";
import { runTrial } from "../harness/trial/run-trial.js";
import { newFolder, until } from "./quicgap.fixture.js";

const { signal } = new AbortController();
const progress = { say() {}, step: (_title, work) => work(() => {}) };
const catalog = catalogFor("download");
const cell = {
  client: "curl",
  server: "nginx",
  protocol: "h3",
  size: "5MB",
  parallel: "1",
  link: "20mbit",
  tuning: "fair",
};

let machine;
let lab;
beforeAll(async () => {
  machine = await claimMachine(progress, signal);
  lab = await openLocalLab();
});
afterAll(async () => {
  await lab?.[Symbol.asyncDispose]();
  machine?.[Symbol.dispose]();
});

function run(host, ...argv) {
  return outputOf(argv[0], host.start({ name: argv[0], account: "harness", layer: baseLayer, argv }));
}

async function trialOf(settings, { clients = catalog.clients, tamper = (_folder) => {} } = {}) {
  const contentFolder = newFolder();
  await catalog.workload.makeContent([settings], contentFolder, progress, signal);
  tamper(contentFolder);
  const planned = { id: "t", round: 1, purpose: "measure", cell: { factors: settings, settings } };
  return (await runTrial({ catalog: { ...catalog, clients }, lab, contentFolder, seed: 1 }, planned, signal))
    .trial;
}

/** What `ss` says of the host's sockets once one of them matches, in the middle of a trial. */
async function socketsDuring(settings, host, flags, pattern) {
  const trial = trialOf(settings);
  const text = await until(async () => {
    const sockets = await run(host, "ss", flags);
    return pattern.test(sockets) && sockets;
  });
  expect((await trial).error).toBeNull();
  return text;
}

test("each end has one device beside loopback, and that leads into the lab", async () => {
  for (const host of [lab.sender, lab.receiver]) {
    const devices = JSON.parse(await run(host, "ip", "-json", "-details", "link"));
    const up = devices.filter(({ flags }) => flags.includes("UP"));
    expect(up.map((device) => device.linkinfo?.info_kind ?? device.ifname)).toEqual(["lo", "veth"]);
  }
});

test("the server's TCP uses CUBIC, whatever the machine's default", async () => {
  const sockets = await socketsDuring({ ...cell, protocol: "h2" }, lab.sender, "-tin", /bytes_acked:\d{6}/);
  expect(sockets).toMatch(/\bcubic\b/);
});

test("curl's UDP buffer is raised under fair tuning and left alone under stock", async () => {
  const bufferBytes = async (tuning) =>
    Number(/rb(\d+)/.exec(await socketsDuring({ ...cell, tuning }, lab.receiver, "-uamn", /:443/))[1]);
  // socket(7): the kernel doubles what is asked for, after capping it at rmem_max.
  expect(await bufferBytes("fair")).toBe(2 * Math.min(4 * 2 ** 20, Number(hostSysctl("net.core.rmem_max"))));
  expect(await bufferBytes("stock")).toBe(Number(hostSysctl("net.core.rmem_default")));
});

test("a client that falls back to HTTP/2 gives a failed trial and no numbers", async () => {
  const fallingBack = {
    ...curl,
    save: (trial, ...rest) =>
      curl.save({ ...trial, settings: { ...trial.settings, protocol: "h2" } }, ...rest),
  };
  expect(await trialOf({ ...cell, size: "100kB" }, { clients: [fallingBack] })).toEqual(
    expect.objectContaining({
      status: "failed",
      error: "curl used HTTP/2 in a trial that asked for HTTP/3",
      observedProtocol: "h2",
      witnesses: [],
      metrics: {},
    }),
  );
});

test.each([
  ["curl", {}],
  ["chromium", { "chromium.build": "headless-shell", "browser-download": "manager" }],
  ["chromium", { "chromium.build": "headless-shell", "browser-download": "fetch" }],
])("a body that is one byte short fails the trial of %s %j", async (client, more) => {
  const tamper = (folder) => truncateSync(join(folder, "100000.bin"), 99_999);
  const trial = await trialOf({ ...cell, size: "100kB", client, ...more }, { tamper });
  expect(trial.error).toMatch(`${client} counted 99999 of the 100000 bytes`);
});

test("a download that seems whole before the link has carried it gives a failed trial", async () => {
  const withStrayFile = {
    ...curl,
    async save(trial, urls, folder) {
      await trial.receiver.writeFile(`${folder}/stray`, "x".repeat(500_000));
      return curl.save(trial, urls, folder);
    },
  };
  const trial = await trialOf({ ...cell, size: "1MB" }, { clients: [withStrayFile] });
  expect(trial.error).toMatch(/the link had carried only [5-9]\d{5} of the 1000000 bytes/);
});

test("a TCP window that does not grow is flagged", async () => {
  const autotuning = (on) => {
    const argv = ["sysctl", "--write", `net.ipv4.tcp_moderate_rcvbuf=${on}`];
    return outputOf(
      "sysctl",
      lab.receiver.start({ name: "sysctl", account: "harness", layer: baseLayer, argv, privileged: true }),
    );
  };
  const settings = { ...cell, protocol: "h2", tuning: "stock", link: "500mbit", rtt: "20ms" };
  await autotuning(0);
  const stuck = await trialOf(settings).finally(() => autotuning(1));
  expect(stuck.warnings.join()).toContain("receive window");
  expect((await trialOf(settings)).warnings.join()).not.toContain("receive window");
});

test("CPU time agrees with the shell's own count, also for children that came and went", async () => {
  const script =
    "read go; for n in 1 2 3 4 5 6; do head -c 60000000 /dev/zero | sha256sum >/dev/null; done; times >&2; exec cat";
  const shell = lab.receiver.start({
    name: "sh",
    account: "receiver",
    layer: baseLayer,
    argv: ["sh", "-c", script],
  });
  await lab.receiver.settle("receiver", 20);
  const recorder = lab.receiver.recordCpu("receiver", 50);
  await recorder.open();
  shell.stdin.write("\n");
  const times = await until(
    () => shell.log().match(/[\d.]+(?=s)/g)?.length === 4 && shell.log().match(/[\d.]+(?=s)/g),
  );
  const { totalNs } = usageOf(await recorder.close());
  await lab.receiver.reset();
  const shellS = times.reduce((sum, seconds) => sum + Number(seconds), 0);
  expect(shellS).toBeGreaterThan(0.1);
  // Both are cut to 10 ms ticks, four figures each.
  expect(Math.abs(totalNs / 1e9 - shellS)).toBeLessThan(0.05);
});
