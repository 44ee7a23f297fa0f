import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "../harness/package-root.js";
import { cacheHome } from "../harness/toolbox/cache.js";
import { download, quicgap, readJson, withoutRoot } from "./quicgap.fixture.js";

const profilesOf = ({ trials }) => trials.filter(({ purpose }) => purpose === "profile");

describe.skipIf(withoutRoot)("--profile with curl", () => {
  let run;
  beforeAll(async () => {
    run = await download("--client curl --size 60MB --rounds 1 --profile");
  }, 300_000);

  test("adds one trial of each cell, last, whose figures are apart from the measured ones", () => {
    expect(run.trials.map(({ purpose }) => purpose)).toEqual(["measure", "measure", "profile", "profile"]);
    for (const { ok, metrics, extra } of readJson(run.dir, "summary.json").cells) {
      expect([ok, metrics.goodputMbps.n, metrics.receiverSyscallCount]).toEqual([1, 1, undefined]);
      expect(extra.profile.metrics.receiverSyscallCount).toBeGreaterThan(100);
    }
  });

  test("counts the packets that the kernel's own counters have, and the lab's pings", () => {
    for (const { metrics } of profilesOf(run)) {
      expect(metrics.receiverNetifReceiveCount).toBeGreaterThan(0.9 * metrics.stackPackets);
      expect(metrics.receiverNetifReceiveCount).toBeLessThan(1.1 * metrics.stackPackets + 1000);
    }
  });

  test("finds the symbols of the kernel, the server and the libraries, and accounts for the CPU time", () => {
    for (const { metrics } of profilesOf(run)) {
      for (const end of ["receiver", "sender"]) {
        expect(metrics[`${end}SampledCpuS`] / metrics[`${end}CpuS`]).toBeGreaterThan(0.4);
        expect(metrics[`${end}SampledCpuS`] / metrics[`${end}CpuS`]).toBeLessThan(2.5);
        for (const stage of ["Crypto", "Framing", "Syscall"])
          expect(metrics[`${end}${stage}NsPerByte`], end + stage).toBeGreaterThan(0);
      }
      expect(metrics.receiverKernelReceiveUsPerPacket).toBeGreaterThan(0);
    }
  });

  test("keeps no path of this machine", () => {
    for (const { id } of profilesOf(run)) {
      const folder = join(run.dir, "raw", id);
      const text = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
      for (const path of [cacheHome(), packagePath("harness")]) expect(text.join()).not.toContain(path);
    }
  });

  test("is drawn again from its evidence by `report`, and keeps its figures without that", async () => {
    expect((await quicgap("report", run.dir)).stdout).toBe(run.stdout);
    expect(run.stdout).toContain("Receiver's CPU by stage, per packet");
    expect(readFileSync(join(run.dir, "report.html"), "utf8").match(/<div class="flame">/g)).toHaveLength(4);

    const { cells } = readJson(run.dir, "summary.json");
    rmSync(join(run.dir, "raw"), { recursive: true });
    expect((await quicgap("report", run.dir)).stdout).toContain("its evidence is missing");
    expect(readJson(run.dir, "summary.json").cells).toEqual(cells);
  });
});

test.skipIf(withoutRoot)("Chromium's own work is unattributed, by library and thread", async () => {
  const run = await download("--client chromium --protocol h3 --size 20MB --rounds 1 --profile");
  const [{ metrics, absent }] = profilesOf(run);
  expect(metrics.receiverUnattributedNsPerByte).toBeGreaterThan(0);
  expect(absent.receiverCryptoNsPerByte).toContain("no symbols");
  expect(run.stdout).toContain("chromium-headless-shell in Chrome_ChildIOT");
});
