import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CAPTURE_PREFIX, captureLayer } from "../harness/capture/layers.js";
import { layerPath, NATIVE_PREFIX, nativeLayer } from "../harness/toolbox/layer.js";
import { startProgram } from "./quicgap.fixture.js";

const programs = [
  join(layerPath(nativeLayer), NATIVE_PREFIX, "tests"),
  join(layerPath(captureLayer), CAPTURE_PREFIX, "tests"),
].flatMap((folder) => readdirSync(folder).map((name) => [name, folder]));

test.each(programs)("the Rust unit tests of %s pass", async (name, folder) => {
  const { status, stdout } = await startProgram([join(folder, name), "--test-threads=1"]).done;
  expect(stdout).toMatch(/test result: ok\. [1-9]\d* passed/);
  expect(status).toBe(0);
});
