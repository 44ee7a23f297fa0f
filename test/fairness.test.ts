import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { processTree } from "../bench/process-tree.js";
import { download, newFolder, readJson, start, trialsIn, until } from "./quicgap.fixture.js";

const LINK = "--link 20mbit --rtt 10ms --rounds 1";

test("downloads compete with an HTTP/2 rival that has its own congestion control", async () => {
  const { dir, trials } = await download(
    `${LINK} --duration 3s --parallel 2 --rivals 1 --tcp-cc cubic --rival-cc reno`,
  );
  expect(trials.map(({ observedProtocol }) => observedProtocol).sort()).toEqual(["h2", "h3"]);
  for (const { id, witnesses, metrics, absent } of trials) {
    expect(witnesses).toEqual(["client", "server", "wire"]);
    const { congestionControls, served } = readJson(dir, "raw", id, "rivals.json");
    expect(congestionControls).toEqual(["reno"]);
    expect(served).toMatchObject([{ protocol: "h2", status: 200 }]);

    // The link's own counter saw both sides.
    const bothMbps = metrics.goodputMbps + metrics.rivalMbps;
    expect(bothMbps).toBeLessThan(metrics.wireMbps);
    expect(metrics.rivalMbps).toBeGreaterThan(0);
    expect(metrics.sharePercent).toBeCloseTo((100 * metrics.goodputMbps) / bothMbps, 3);
    expect(metrics.fairSharePercent).toBeCloseTo(200 / 3);
    expect(metrics.jainIndex).toBeGreaterThan(1 / 3);

    expect(absent.wirePackets).toContain("rivals");
    expect(absent.receiverCpuNsPerByte).toContain("rivals");
    const { receiver, sender } = readJson(dir, "raw", id, "cpu.json");
    const names = [...receiver.after, ...sender.after].map(({ name }) => name);
    // The two measured clients, and one master with its worker.
    expect(names.filter((name) => /^(curl|nginx)$/.test(name))).toEqual(["curl", "curl", "nginx", "nginx"]);
  }
  const report = readFileSync(join(dir, "report.html"), "utf8");
  expect(report).toContain("Share of each flow");
  expect(report).toMatch(/Jain.{1,6}s index/);
});

test("a rival that dies fails its trial", async () => {
  const dir = join(newFolder(), "run");
  const run = start(`download ${LINK} --protocol h3 --duration 60s --rivals 1 --out`, dir);
  const isRival = ({ pid, name }) =>
    name === "curl" && readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("rival=");
  const rival = await until(() => processTree(run.pid).find(isRival));
  process.kill(rival.pid, "SIGKILL");
  expect((await run.done).status).toBe(1);
  expect(trialsIn(dir)).toMatchObject([
    { status: "failed", error: expect.stringContaining("rival 1 ended too early") },
  ]);
});
