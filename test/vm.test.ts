import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { allProcesses, processTree } from "../bench/process-tree.js";
import {
  duringTransfer,
  newFolder,
  quicgap,
  readJson,
  start,
  study,
  trialsIn,
  until,
  withoutRoot,
} from "./quicgap.fixture.js";
import { ARGUMENTS, buildInitrd, buildSilentDisk, kernel } from "./vm-image.fixture.js";

const EMULATED = "The server's CPU was emulated, so the timings mean nothing.";
const isQemu = ({ name }) => name.startsWith("qemu-system");
const raw = ({ dir }, { id }, name) => readFileSync(join(dir, "raw", id, name), "utf8");

async function expectNothingLeft(tree) {
  const survivors = () =>
    allProcesses().filter(({ pid, name }) => tree.some((was) => was.pid === pid && was.name === name));
  await expect.poll(survivors, { timeout: 10_000 }).toEqual([]);
}

describe.skipIf(withoutRoot || process.arch !== "x64")("--sender vm", () => {
  test("one guest serves a whole run with the cell's kernel settings, and the sender pays for it", async () => {
    const run = await study(
      4,
      "download --sender vm --size 1MB --link 100mbit --rtt 10ms --tcp-cc reno --offloads on,off --rounds 1 --fail-on worse",
    );
    const { environment } = readJson(run.dir, "run.json");
    expect(run.trials).toHaveLength(4);
    const qemuPids = new Set();
    for (const trial of run.trials) {
      const { protocol } = trial.factors;
      expect(trial).toMatchObject({
        status: "ok",
        observedProtocol: protocol,
        witnesses: ["client", "server"],
      });
      expect(trial.metrics.pingRttMs).toBeGreaterThanOrEqual(10);
      expect(trial.metrics.senderCpuS).toBeGreaterThan(0);
      expect(trial.absent.senderPeakMemoryBytes).toMatch(/QEMU's/);
      const programs = JSON.parse(raw(run, trial, "cpu.json")).sender.after.filter(
        ({ kind }) => kind === "program",
      );
      expect(programs.map(isQemu)).toEqual([true]);
      qemuPids.add(programs[0].pid);
      // The namespace around the guest only forwards, and sends no TCP or UDP of its own.
      const { sender } = JSON.parse(raw(run, trial, "packets.json"));
      expect(sender[protocol === "h2" ? "TcpOutSegs" : "UdpOutDatagrams"]).toBeGreaterThan(0);
      expect(sender.IpForwDatagrams).toBeUndefined();
      if (protocol === "h2")
        expect(JSON.parse(raw(run, trial, "kernel.json")).sender.routeCongestionControl).toBe("reno");
    }
    expect(qemuPids.size).toBe(1);
    expect(environment.versions["guest kernel"]).toMatch(/deb13/);

    const isEmulated = environment.versions.qemu.includes("emulated");
    const summary = readJson(run.dir, "summary.json");
    expect(summary.untimed ?? false).toBe(isEmulated);
    expect(run.stdout.startsWith(EMULATED)).toBe(isEmulated);
    expect(summary.gate.reasons[0].startsWith(EMULATED)).toBe(isEmulated);
    expect(
      /<h1[^>]*>[^<]*timings mean nothing/.test(readFileSync(join(run.dir, "report.html"), "utf8")),
    ).toBe(isEmulated);
  });

  test("a guest that dies ends the run with the cause, and one that quicgap leaves behind ends too", async () => {
    const dir = join(newFolder(), "run");
    const first = start("download --sender vm --protocol h2 --size 1MB --link 4mbit --rounds 3 --out", dir);
    await until(() => trialsIn(dir).length === 1);
    const tree = await duringTransfer(first);
    const qemu = tree.find(isQemu);
    expect(qemu.cpus).toEqual(readJson(dir, "run.json").environment.cores.sender);
    process.kill(qemu.pid, "SIGKILL");
    expect(await first.done).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(/Linux guest died: QEMU was killed by SIGKILL; its console last said/),
    });
    await expectNothingLeft(tree);
    expect(trialsIn(dir).map(({ status }) => status)).toEqual(["ok"]);

    const resumed = start("resume", dir);
    await until(() => trialsIn(dir).length === 2);
    const again = processTree(resumed.pid);
    expect(again.some(isQemu)).toBe(true);
    process.kill(resumed.pid, "SIGKILL");
    await expectNothingLeft(again);
    expect(trialsIn(dir).map(({ status }) => status)).toEqual(["ok", "ok"]);
  });

  test("an image that keeps the contract is measured, and wrong bytes from it fail the trial", async () => {
    const initrd = buildInitrd();
    const run = await study(
      1,
      "download --sender vm --size 1MB --link 100mbit --rounds 1",
      ...["--vm-image", kernel(), "--vm-initrd", initrd, "--vm-args", `${ARGUMENTS} spoil=h2`],
    );
    const [h2, h3] = ["h2", "h3"].map((protocol) =>
      run.trials.find(({ factors }) => factors.protocol === protocol),
    );
    expect(h3).toMatchObject({ status: "ok", factors: { server: "image" }, witnesses: ["client", "wire"] });
    expect(h3.metrics.senderCpuS).toBeGreaterThan(0);
    expect(raw(run, h3, "image.log")).toContain("serving h3 as www.origin1.test");
    expect(h2).toMatchObject({ status: "failed", error: expect.stringMatching(/wrong bytes.*serving h2/s) });
    const { versions } = readJson(run.dir, "run.json").environment;
    for (const [name, path] of Object.entries({ "vm-image": kernel(), "vm-initrd": initrd }))
      expect(versions[name]).toContain(createHash("sha256").update(readFileSync(path)).digest("hex"));
    expect((await quicgap("report", run.dir)).stdout).toContain("Report:");
  });

  test("a disk that boots and never serves is named, with its console's last words", async () => {
    const disk = buildSilentDisk("no network driver");
    const { stderr, trials } = await study(
      3,
      "download --sender vm --size 1kB --protocol h3 --vm-timeout 10s --vm-image",
      disk,
    );
    expect(stderr).toMatch(/image "silent.img" did not boot: it did not answer HTTP\/3.*no network driver/);
    expect(trials).toEqual([]);
  });

  test("a page is replayed from the guest at all its origins", async () => {
    const entries = [
      [
        "https://a.example/",
        "text/html",
        '<!doctype html><p>a</p><script src="https://b.example/s.js"></script>',
      ],
      ["https://b.example/s.js", "text/javascript", ";"],
    ].map(([url, mimeType, text]) => ({
      startedDateTime: "2020-01-01T00:00:00.000Z",
      request: { method: "GET", url, headers: [] },
      response: {
        status: 200,
        headers: [{ name: "content-type", value: mimeType }],
        content: { mimeType, text },
      },
    }));
    const har = join(newFolder(), "a.har");
    writeFileSync(har, JSON.stringify({ log: { version: "1.2", entries } }));
    const { trials } = await study(0, "web --sender vm --rounds 1 --protocol h3 --site", har);
    expect(trials).toMatchObject([
      { witnesses: ["client", "server"], metrics: { objectCount: 2, missingObjectCount: 0 } },
    ]);
  });
});
