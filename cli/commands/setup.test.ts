import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { LAB_LAYERS } from "../../harness/machine/prepare.js";
import { layerPath } from "../../harness/toolbox/layer.js";
import { unnamedLayers } from "./setup.js";

it("builds for an export only where there is no toolbox yet", () => {
  const home = mkdtempSync(join(tmpdir(), "quicgap-"));
  vi.stubEnv("QUICGAP_HOME", home);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
  const namesFor = (flags) => unnamedLayers(flags).map(({ name }) => name);
  expect(namesFor({ export: "a.tar.gz" })).toContain("chromium");
  for (const layer of LAB_LAYERS) mkdirSync(layerPath(layer), { recursive: true });
  expect(namesFor({ export: "a.tar.gz" })).toEqual([]);
  expect(namesFor({})).toContain("chromium");
  expect(namesFor({ export: "a.tar.gz", all: true })).toContain("firefox");
});
