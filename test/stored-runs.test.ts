import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packagePath } from "../harness/package-root.js";
import { FORMAT_VERSION } from "../harness/results/run.js";
import { newFolder, quicgap, readJson, trialsIn } from "./quicgap.fixture.js";

const SAMPLES = packagePath("test", "samples");

test("there is a sample of every format version", () => {
  const versions = readdirSync(SAMPLES).map((name) => readJson(SAMPLES, name, "run.json").formatVersion);
  expect([...new Set(versions)]).toEqual(Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1));
});

describe.each(readdirSync(SAMPLES))("the stored run %s", (name) => {
  const stored = trialsIn(join(SAMPLES, name));

  test.each([
    ["with its evidence", () => {}],
    ["without its evidence", (dir) => rmSync(join(dir, "raw"), { recursive: true })],
  ])("opens whole %s", async (_how, change) => {
    const dir = newFolder();
    cpSync(join(SAMPLES, name), dir, { recursive: true });
    change(dir);
    const { status, stdout } = await quicgap("report --json", dir);
    expect(status).toBe(0);
    const { cells } = JSON.parse(stdout);
    expect(cells).toHaveLength(stored.length);
    // One round, so each cell's mean is its one trial's value.
    for (const { factors, metrics } of stored) {
      const cell = cells.find((each) => JSON.stringify(each.factors) === JSON.stringify(factors));
      for (const [metric, value] of Object.entries(metrics)) {
        expect(Math.abs(cell.metrics[metric].mean - value), metric).toBeLessThanOrEqual(
          Math.abs(value) * 1e-5,
        );
      }
    }
  });
});
