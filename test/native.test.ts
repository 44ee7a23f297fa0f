import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { layerPath, NATIVE_PREFIX, nativeLayer } from "../harness/toolbox/layer.js";
import { startProgram } from "./quicgap.fixture.js";

const folder = join(layerPath(nativeLayer), NATIVE_PREFIX, "tests");

test.each(readdirSync(folder))("the Rust unit tests of %s pass", async (name) => {
  const { status, stdout } = await startProgram([join(folder, name), "--test-threads=1"]).done;
  expect(stdout).toMatch(/test result: ok\. [1-9]\d* passed/);
  expect(status).toBe(0);
});
