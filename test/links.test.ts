import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  download,
  duringTransfer,
  newFolder,
  quicgap,
  readJson,
  start,
  trialsIn,
  until,
} from "./quicgap.fixture.js";

function traceFile(text, folder = newFolder(), name = "trace.csv") {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

async function calibrate(words, ...more) {
  const { status, stdout, stderr } = await quicgap(`calibrate --json ${words}`, ...more);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

function expectWithin(value, expected, share) {
  expect(value).toBeGreaterThan(expected * (1 - share));
  expect(value).toBeLessThan(expected * (1 + share));
}

test("calibrate gets the rate after headers, and the delay", async () => {
  const got = await calibrate("--link 50mbit --rtt 30ms --duration 2s");
  expectWithin(got.tcpMbps, (50 * 1448) / 1514, 0.05);
  expectWithin(got.udpMbps, (50 * 1472) / 1514, 0.05);
  expectWithin(got.idleRttMs, 30.5, 0.03);
  expect(got.lossPercent).toBe(0);
});

test("calibrate follows a trace second by second, through a fall and an outage", async () => {
  const path = traceFile("0 600\n1 20\n2 0\n3 80\n");
  const { seconds } = await calibrate("--rtt 10ms --trace-offset 0s --duration 5s --link", path);
  expect(seconds.map(({ askedMbps }) => Math.round(askedMbps))).toEqual([600, 20, 0, 80, 600]);
  for (const { askedMbps, udpMbps } of seconds)
    expect(Math.abs(udpMbps - askedMbps)).toBeLessThan(0.1 * askedMbps + 2);
});

test("a transfer does not beat the slow start of a trace that gets fast later", async () => {
  const path = traceFile("0 1\n3 900\n");
  for (const { metrics } of (
    await download("--rtt 10ms --trace-offset 0s --size 100kB --rounds 1 --link", path)
  ).trials) {
    expect(metrics.durationMs).toBeGreaterThan(800);
  }
});

test("a burst that beats the link is flagged", async () => {
  const [{ warnings }] = (await download("--link 10mbit --burst 500kB --size 200kB --protocol h2 --rounds 1"))
    .trials;
  expect(warnings.join()).toContain("beat the link");
});

test("a handshake takes two round trips over TCP and one over QUIC, and a request one more", async () => {
  for (const { factors, metrics } of (await download("--rtt 100ms --size 1kB --rounds 1")).trials) {
    expect(Math.floor(metrics.handshakeMs / 100)).toBe(factors.protocol === "h2" ? 2 : 1);
    expect(Math.floor(metrics.ttfbMs / 100)).toBe(1);
    expect(metrics).toMatchObject({
      emulatorDrops: 0,
      emulatorLateMs: expect.any(Number),
      emulatorCpuPercent: expect.any(Number),
    });
  }
});

test.each(["200mbit", "1gbit"])("at %s both protocols lose the same share of wire packets", async (link) => {
  for (const { metrics } of (await download(`--link ${link} --loss 0.5% --size 40MB --rounds 1 --seed 1`))
    .trials) {
    // About 140 of 28,000 packets, with a standard deviation of 12.
    expectWithin(metrics.lostPackets / (metrics.lostPackets + metrics.wirePackets), 0.005, 0.35);
  }
});

test("reordering reaches the receiver, and jitter does not reorder", async () => {
  const outOfOrder = async (flags) => {
    const { dir, trials } = await download(
      `--link 50mbit --rtt 20ms --queue 10MB --protocol h2 --size 3MB --rounds 1 ${flags}`,
    );
    return readJson(dir, "raw", trials[0].id, "packets.json").receiver.TcpExtTCPOFOQueue ?? 0;
  };
  expect(await outOfOrder("--reorder 2%")).toBeGreaterThan(10);
  expect(await outOfOrder("--jitter 15ms")).toBe(0);
});

test("--mtu sets the packets' size, and QUIC stays within --path-mtu", async () => {
  const size = async (flags) =>
    (await download(`--link 100mbit --size 10MB --rounds 1 ${flags}`)).trials[0].metrics.meanPacketBytes;
  expectWithin(await size("--protocol h2 --mtu 9000"), 9014, 0.05);
  expect(await size("--protocol h3 --path-mtu 1300")).toBeLessThanOrEqual(1314);
});

test("a slow uplink delays the handshake by its packets' time", async () => {
  const [{ metrics }] = (await download("--uplink 50kbit --protocol h3 --size 1kB --rounds 1")).trials;
  // Two of QUIC's 1200-byte first packets, less the one that the bucket holds ready.
  expect(metrics.durationMs).toBeGreaterThan((1200 * 8) / 50);
});

test("a folder of traces gives one pooled comparison, and resumes without the originals", async () => {
  const folder = join(newFolder(), "walks");
  mkdirSync(folder);
  for (const mbps of [10, 20, 30])
    traceFile(`0 ${mbps}\n1 0\n1.2 ${2 * mbps}\n3 ${mbps}\n`, folder, `${mbps}.txt`);
  const dir = join(newFolder(), "run");
  const run = start("download --size 1MB --rtt 10ms --rounds 2 --link", folder, "--out", dir);
  await until(() => trialsIn(dir).length >= 2);
  process.kill(run.pid, "SIGINT");
  await run.done;
  rmSync(folder, { recursive: true });
  expect((await quicgap("resume", dir)).status).toBe(0);

  const trials = trialsIn(dir);
  const offsets = new Set(
    trials.map(({ factors, round, metrics }) => `${factors.trace} ${round} ${metrics.traceOffsetS}`),
  );
  // The two protocols of each trace and round share their offset.
  expect([trials.length, offsets.size]).toEqual([12, 6]);
  expect(
    readJson(dir, "summary.json").comparisons.filter(({ metric }) => metric === "goodputMbps"),
  ).toMatchObject([{ n: 3, unit: "trace" }]);
  expect(
    readdirSync(join(dir, "traces"), { recursive: true }).filter((name) => name.endsWith(".txt")),
  ).toHaveLength(3);
});

test("a built-in trace is called synthetic, and one with no delay gets a warning", async () => {
  const { dir, stdout, trials } = await download("--link 5g-walking-1 --rtt 0ms --size 1MB --rounds 1");
  for (const text of [stdout, readFileSync(join(dir, "report.html"), "utf8")])
    expect(text).toContain("synthetic");
  for (const { warnings } of trials) expect(warnings.join()).toContain("no delay");
});

test("SIGKILL of the emulator stops the run and blames no trial", async () => {
  const dir = join(newFolder(), "run");
  const run = start("download --size 2MB --link 16mbit --rtt 10ms --rounds 1 --out", dir);
  process.kill((await duringTransfer(run)).find(({ name }) => name === "quicgap-link").pid, "SIGKILL");
  expect(await run.done).toMatchObject({ status: 3, stderr: expect.stringContaining("emulator was killed") });
  expect(trialsIn(dir)).toEqual([]);
  expect((await quicgap("resume", dir)).status).toBe(0);
});
