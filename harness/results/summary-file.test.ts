import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../scratch-folder.fixture.js";

import { compactSummary, writeSummary } from "./summary-file.js";

it("keeps a compact summary until a figure changes", () => {
  const path = join(scratchFolder(), "summary.json");
  writeSummary(path, { ratio: 0.5, ci95: undefined });
  compactSummary(path);
  writeSummary(path, { ratio: 0.5, ci95: undefined });
  expect(readFileSync(path, "utf8")).toBe('{"ratio":0.5}\n');
  writeSummary(path, { ratio: 0.6 });
  expect(readFileSync(path, "utf8")).toBe('{\n  "ratio": 0.6\n}\n');
});

it("replaces a damaged summary", () => {
  const path = join(scratchFolder(), "summary.json");
  writeFileSync(path, '{"ratio":');
  writeSummary(path, { ratio: 0.5 });
  expect(JSON.parse(readFileSync(path, "utf8"))).toEqual({ ratio: 0.5 });
});
