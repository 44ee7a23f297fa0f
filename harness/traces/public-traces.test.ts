import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../package-root.js";
import { durationS, meanMbps } from "./describe.js";
import { readTrace, readTraceBytes } from "./read.js";

const EXPECTED = packagePath("..", "shared", "data", "expected.tsv");

test("every public trace has its known format, and its duration and mean within 0.5%", ({ skip }) => {
  skip(!existsSync(EXPECTED), "the public traces are not in ../shared/data");
  const rows = readFileSync(EXPECTED, "utf8").trim().split("\n").slice(1);
  expect(rows.length).toBeGreaterThan(0);
  for (const [file = "", format, seconds, mbps] of rows.map((row) => row.split("\t"))) {
    const trace = readTrace(
      readTraceBytes(packagePath("..", "shared", "data", file)),
      file,
      format === "pensieve" ? { format } : {},
    );
    expect.soft(trace.format, file).toBe(format);
    expect.soft(Math.abs(durationS(trace) / Number(seconds) - 1), file).toBeLessThan(0.005);
    expect.soft(Math.abs(meanMbps(trace) / Number(mbps) - 1), file).toBeLessThan(0.005);
  }
});
