import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { SYNTHETIC, SYNTHETIC_KEYS, syntheticCapture } from "../bench/synthetic-capture.js";
import { buildBothReaders, wireshark } from "../bench/tshark.js";
import { tsharkFigures } from "../bench/tshark-figures.js";
import { packagePath } from "../harness/package-root.js";
import { cacheHome } from "../harness/toolbox/cache.js";
import { download, newFolder, quicgap, readJson, withoutRoot } from "./quicgap.fixture.js";

beforeAll(buildBothReaders, 900_000);

function captureOf({ dir, trials }, protocol) {
  const trial = trials.find(({ purpose, factors }) => purpose === "capture" && factors.protocol === protocol);
  const folder = join(dir, "raw", trial.id);
  return { ...trial, folder, pcap: join(folder, "capture.pcap"), keys: join(folder, "capture.keys") };
}

async function findingsOf(...args) {
  const { status, stdout, stderr } = await quicgap("capture --json", ...args);
  expect([status, stderr]).toEqual([0, ""]);
  return JSON.parse(stdout);
}

describe.skipIf(withoutRoot)("--capture of single packets on a lossy link", () => {
  let run;
  beforeAll(async () => {
    run = await download(
      "--size 5MB --link 100mbit --rtt 2ms --loss 0.5% --offloads off --rounds 1 --capture",
    );
  }, 300_000);

  test.each([
    ["h2", "tcp"],
    ["h3", "quic"],
  ])("agrees with tshark within a hundredth for %s", async (protocol, transport) => {
    const { pcap, metrics, absent } = captureOf(run, protocol);
    expect(absent.packetRttMs).toBeUndefined();
    expect(metrics.retransmitCount).toBeGreaterThan(0);
    expect(metrics.packetRttMs).toBeGreaterThan(2);
    for (const [name, expected] of Object.entries(await tsharkFigures(pcap, transport)))
      expect(Math.abs(metrics[name] - expected), name).toBeLessThanOrEqual(0.01 * expected);
  });

  test("keeps files from which `capture` reads the same, also as pcapng", async () => {
    const { folder, pcap, keys } = captureOf(run, "h3");
    const { findings } = readJson(folder, "capture.json");
    expect(await findingsOf(pcap, "--keylog", keys)).toEqual(findings);
    await wireshark(folder, ["editcap", "-F", "pcapng", "capture.pcap", "capture.pcapng"]);
    expect(await findingsOf(`${pcap}ng`, "--keylog", keys)).toEqual({ ...findings, format: "pcapng" });
  });
});

describe.skipIf(withoutRoot)("--capture of trains", () => {
  let run;
  beforeAll(async () => {
    run = await download("--client chromium --size 10MB --link 200mbit --rounds 1 --capture");
  }, 300_000);

  test.each(["h2", "h3"])("counts the packets of %s that the link counted", (protocol) => {
    const { metrics, folder } = captureOf(run, protocol);
    const carried = metrics.sentDataPackets - metrics.linkDrops;
    // The link also counts the handshake, the lab's pings and TCP's bare ACKs.
    expect(Math.abs(carried / metrics.wirePackets - 1)).toBeLessThan(0.05);
    expect(metrics.largestPayloadBytes).toBeLessThan(1500);
    expect(metrics.packetRttMs).toBeGreaterThan(0);
    expect(readJson(folder, "capture.json").droppedPackets).toBe(0);
  });

  test("keeps no path of this machine", () => {
    const { folder } = captureOf(run, "h2");
    const text = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
    for (const path of [cacheHome(), packagePath("harness")]) expect(text.join()).not.toContain(path);
  });

  test("logs keys in the extra trials alone", () => {
    for (const { id, purpose } of run.trials) {
      const commands = readFileSync(join(run.dir, "raw", id, "commands.jsonl"), "utf8");
      expect(commands.includes("SSLKEYLOGFILE")).toBe(purpose === "capture");
    }
  });

  test("shows both protocols side by side, also once the captures are deleted", async () => {
    expect(run.stdout).toMatch(/packet RTT ms +[\d.,]+ +[\d.,]+\n/);
    expect(readFileSync(join(run.dir, "report.html"), "utf8")).toContain("packets per ACK");
    for (const protocol of ["h2", "h3"]) rmSync(captureOf(run, protocol).pcap);
    expect((await quicgap("report", run.dir)).stdout).toBe(run.stdout);
  });
});

describe("`capture` on a user's file", () => {
  const BURSTS = 100;
  const packets = BURSTS * SYNTHETIC.burstPackets;
  const whole = Buffer.concat([...syntheticCapture(BURSTS)]);
  const fileWith = (content) => {
    const path = join(newFolder(), "my file");
    writeFileSync(path, content);
    return path;
  };

  test("finds the figures that the file was made with, as tshark does", async () => {
    const pcap = fileWith(whole);
    const keys = join(pcap, "..", "capture.keys");
    writeFileSync(keys, SYNTHETIC_KEYS);
    const { quic } = (await findingsOf(pcap, "--keylog", keys)).totals;
    expect(quic).toMatchObject({ dataPackets: packets, ackPackets: BURSTS, retransmissions: 0 });
    expect(quic.packetRttMs.mean).toBeCloseTo(SYNTHETIC.packetRttMs, 2);
    expect((await tsharkFigures(pcap, "quic")).packetRttMs).toBeCloseTo(SYNTHETIC.packetRttMs, 2);

    const { stdout } = await quicgap("capture", pcap, "--keylog", keys);
    expect(stdout).toMatch(/packet RTT ms +20\.5\n/);
    expect(stdout).toContain("QUIC from the server 192.0.2.2:443 to 192.0.2.1:50000");
  });

  test("says that a file is cut off, and reads its whole records", async () => {
    const args = [fileWith(whole.subarray(0, -10)), "--keylog", fileWith(SYNTHETIC_KEYS)];
    expect(await findingsOf(...args)).toMatchObject({
      isCutOff: true,
      totals: { quic: { ackPackets: BURSTS - 1 } },
    });
    expect((await quicgap("capture", ...args)).stdout).toContain("The file is cut off");
  });

  test("names the keys that are missing, and how to get them", async () => {
    const [clientLine, serverLine] = SYNTHETIC_KEYS.split("\n").map((line) => line.split(" ", 2).join(" "));
    const pcap = fileWith(whole);
    expect((await findingsOf(pcap)).totals.quic).toMatchObject({ packetRttMs: null, ackPackets: null });
    const { stdout } = await quicgap("capture", pcap);
    for (const words of [clientLine, serverLine, "SSLKEYLOGFILE", "--keylog"])
      expect(stdout).toContain(words);

    const half = await quicgap("capture", pcap, "--keylog", fileWith(SYNTHETIC_KEYS.split("\n")[0]));
    expect(half.stdout).toContain(serverLine);
    expect(half.stdout).not.toContain(clientLine);
  });

  test.each([
    ["a file that is not there", () => ["/no/such.pcap"], /cannot read the capture "\/no\/such.pcap"/],
    ["a folder", () => [newFolder()], /is a folder/],
    ["an empty file", () => [fileWith("")], /empty/],
    ["text", () => [fileWith(SYNTHETIC_KEYS)], /pcap/],
    [
      "a key log that is not there",
      () => [fileWith(whole), "--keylog", "/no/keys"],
      /the key log "\/no\/keys"/,
    ],
    ["an MSS that is no number", () => [fileWith(whole), "--mss", "big"], /--mss.*"big"/],
  ])("refuses %s", async (_what, args, message) => {
    const { status, stdout, stderr } = await quicgap("capture", ...args());
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(message);
  });
});
