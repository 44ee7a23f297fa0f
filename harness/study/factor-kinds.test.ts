import { describe, expect, it } from "vitest";
import { bytesFactor, choiceFactor, countFactor, durationFactor, rateFactor } from "./factor-kinds.js";
import { refusalOf } from "./refusal.fixture.js";

const base = { help: "", defaults: [], axisTitle: "x" };

describe("a choice", () => {
  const colour = choiceFactor({
    ...base,
    name: "colour",
    choices: { green: "Green", yellow: "Yellow" },
    aliases: { Amber: "yellow" },
  });

  it("is read in any case, or by an alias", () => {
    expect(["GREEN", " green ", "amber"].map(colour.parse)).toEqual(["green", "green", "yellow"]);
  });

  it("suggests the nearest level for a slip, and none for an unrelated word", () => {
    expect(refusalOf(() => colour.parse("yelow"))).toBe(
      'unknown colour "yelow"\nDid you mean "yellow"?\nChoose from: green, yellow.',
    );
    expect(refusalOf(() => colour.parse("constructor"))).not.toContain("Did you mean");
  });

  it("keeps terminal escapes out of its error", () => {
    expect(refusalOf(() => colour.parse("\u001b[2J"))).toContain('"\\u{1b}[2J"');
  });
});

describe("a quantity", () => {
  const link = rateFactor({ ...base, name: "link", minBps: 1e6, maxBps: 1e10 });
  const size = bytesFactor({ ...base, name: "size", minBytes: 1, maxBytes: 1e10 });
  const parallel = countFactor({ ...base, name: "parallel", min: 1, max: 32 });

  it("includes its bounds, and names them for a value outside", () => {
    expect([size.parse("1B"), size.parse("10GB")]).toEqual([1, 1e10]);
    expect(refusalOf(() => size.parse("10GiB"))).toBe('"10GiB" is too large: size goes from 1B to 10GB');
    expect(refusalOf(() => parallel.parse("0"))).toBe('"0" is too small: parallel goes from 1 to 32');
  });

  it("lies on its axis in Mbit/s, MB or as it is", () => {
    expect([link.axis?.position(1e9), size.axis?.position(5e5), parallel.axis?.position(4)]).toEqual([
      1000, 0.5, 4,
    ]);
  });
});

it("a duration is in ms, with its axis in seconds and its name in its label", () => {
  const chunk = durationFactor({
    name: "chunk",
    help: "",
    defaults: [],
    minMs: 500,
    maxMs: 4000,
    axisTitle: "",
  });
  expect([chunk.parse("2s"), chunk.axis?.position(2000), chunk.label(2000)]).toEqual([2000, 2, "chunk 2 s"]);
  expect(() => chunk.parse("5s")).toThrow("too large");
});
