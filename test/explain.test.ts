import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { download, quicgap, readJson, study } from "./quicgap.fixture.js";

test("explain finds nginx's stream buffer, cures it, and leaves runs that open", async () => {
  const { dir, stdout } = await study(0, "explain --link 40mbit --rtt 40ms --size 2MB --max-time 1s");
  const found = readJson(dir, "explain.json");
  // 64 KiB in each round trip of 40 ms is 13.1 Mbit/s.
  expect(found.before.results[1].goodputMbps).toBeLessThan(13.2);
  expect(found.steps[0].bottleneck).toMatchObject({ cause: "flow-control", kind: "sender" });
  expect(found.steps[0].cures[0].gain.ratio).toBeGreaterThan(1.3);
  expect(found.controls.map(({ transport, mbps }) => [transport, mbps > 20 && mbps < 41])).toEqual([
    ["tcp", true],
    ["udp", true],
  ]);
  expect(stdout).toMatch(/packet RTT/);
  expect(stdout).toContain(`nginx.http3_stream_buffer_size=${found.steps[0].cures[0].level}`);
  expect(readFileSync(join(dir, "report.html"), "utf8")).toContain(
    `href="${found.steps[0].folder}/report.html"`,
  );

  const stepDir = join(dir, found.steps[0].folder);
  expect((await quicgap("report", stepDir)).status).toBe(0);
  expect((await quicgap("study --dry-run", join(stepDir, "study.yaml"))).status).toBe(0);
});

test("knee finds a window of 64 KiB behind from its lowest rate on, and makes up no knee", async () => {
  const { dir } = await study(
    0,
    "knee --tuning stock --rtt 60ms --from 40mbit --to 45mbit --size 2MB --rounds 3",
  );
  const { points, kneeMbps, rangeMbps } = readJson(dir, "knee.json");
  expect([points[0].linkMbps, kneeMbps, rangeMbps[0]]).toEqual([40, null, null]);
  // That window allows 8.7 Mbit/s.
  expect(points[0].results[1].goodputMbps).toBeLessThan(8.8);
  expect(points[0].results[1].gain.ratio).toBeLessThan(0.9);
});

test("a process that takes the lab's cores is named, and the trial gets a warning", async () => {
  const busy = spawn("sha256sum", ["/dev/zero"]);
  const { dir, trials } = await download("--protocol h2 --link 20mbit --size 2MB --rounds 1").finally(() =>
    busy.kill(),
  );
  expect(trials[0].warnings.join()).toContain("took part of the lab's cores");
  expect(readJson(dir, "raw", trials[0].id, "bounds.json").strangers.map(([name]) => name)).toContain(
    "sha256sum",
  );
});
