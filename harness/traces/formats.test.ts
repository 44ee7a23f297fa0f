import { expect, test } from "vitest";
import { refusalOf } from "../study/refusal.fixture.js";
import { parseTraceUnit } from "./formats.js";

test.each([
  ["Mbps", "mbit"],
  ["MBPS", "mbit"],
  ["kbit/s", "kbit"],
  ["Gb/s", "gbit"],
  ["bps", "bit"],
  ["MB/s", "MB/s"],
  ["bytes/s", "B/s"],
  ["KiB/s", "KiB/s"],
])("the unit %s is spelled %s, which reads back as itself", (text, canonical) => {
  expect(parseTraceUnit(text)).toBe(canonical);
  expect(parseTraceUnit(canonical)).toBe(canonical);
});

test.each(["MBps", "mb/s", "MB"])("%s may be bits or bytes, and is refused", (text) => {
  expect(refusalOf(() => parseTraceUnit(text))).toMatch(/bits or bytes.*\n--trace-unit takes/);
});

test.each(["", "furlongs", "000kbit"])("%j is no unit", (text) => {
  expect(refusalOf(() => parseTraceUnit(text))).toContain("is not a unit of rate");
});
