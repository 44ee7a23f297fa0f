import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../errors.js";
import { refusalOf } from "./refusal.fixture.js";
import * as units from "./units.js";

const seeded = { seed: 1, numRuns: 300 };
const round = (most: number): fc.Arbitrary<number> =>
  fc.oneof(
    fc.integer({ min: 1, max: most }),
    fc
      .tuple(fc.integer({ min: 1, max: 9999 }), fc.constantFrom(1, 10, 1e3, 1024, 1e6, 2 ** 20, 6e7, 1e9))
      .map(([a, b]) => a * b),
  );

describe("sizes", () => {
  it.each([
    ["1B", 1],
    ["1 byte", 1],
    ["100MB", 100e6],
    [" 100\u00a0mb ", 100e6],
    ["1MiB", 1024 * 1024],
    ["64KB", 64_000],
    ["1.1GB", 1_100_000_000],
    ["4.35MB", 4_350_000],
    [".5KiB", 512],
    ["1e3B", 1000],
  ])("reads %s exactly", (text, bytes) => expect(units.parseBytes(text)).toBe(bytes));

  it.each([
    ["1000", "ambiguous"],
    ["100M", "100MB or 100MiB"],
    ["100Mb", "in bits"],
    ["100mbit", "in bits"],
    ["0MB", "zero"],
    ["-5MB", "negative"],
    ["1.5B", "whole number of bytes"],
    ["1e999999999GB", "too large"],
    ["1,5GB", "separator"],
    ["1 000 MB", "separator"],
    ["10 parsecs", "not a unit of size"],
    ["10MB/s", "not a unit of size"],
    ["Infinity", "no number"],
    ["", "no number"],
  ])("refuses %s, quoting it with the cause", (text, cause) => {
    expect(refusalOf(() => units.parseBytes(text))).toContain(`"${text}"`);
    expect(refusalOf(() => units.parseBytes(text))).toContain(cause);
  });

  it("writes the shortest exact number", () => {
    const sizes = [1, 1500, 65_536, 100e6, 1.1e9, 1_234_567];
    expect(sizes.map(units.canonicalBytes)).toEqual(["1B", "1.5kB", "64KiB", "100MB", "1.1GB", "1234567B"]);
    expect(units.labelBytes(100e6)).toBe("100 MB");
  });
});

describe("rates", () => {
  it.each(["1Gbps", "1gbit", "1 Gbit/s", "1000Mbps", "1000mbps", "1Gb/s", "1 GBit/s", "125MB/s", "1e9bps"])(
    "reads %s as 10^9 bits per second",
    (text) => expect(units.parseRateBps(text)).toBe(1e9),
  );

  it.each(["1000", "1G", "1GB", "1gb", "100MBps", "100MBPS", "100mb/s"])(
    "refuses %s as ambiguous",
    (text) => {
      expect(refusalOf(() => units.parseRateBps(text))).toContain(`"${text}" is ambiguous`);
    },
  );

  it("refuses zero and other units", () => {
    expect(refusalOf(() => units.parseRateBps("0mbit"))).toContain("zero");
    expect(refusalOf(() => units.parseRateBps("20ms"))).toContain("not a unit of rate");
  });

  it("writes rates as tc does, and for people", () => {
    expect([1e9, 200e6, 2.5e9, 1500].map(units.canonicalRate)).toEqual([
      "1gbit",
      "200mbit",
      "2.5gbit",
      "1.5kbit",
    ]);
    expect(units.labelRate(1e9)).toBe("1 Gbit/s");
  });
});

describe("durations, percentages and counts", () => {
  it("reads durations into milliseconds", () => {
    const texts = ["0", "0ms", "250us", "250 µs", "20ms", "1.1s", "2min", "1.5h"];
    expect(texts.map(units.parseDurationMs)).toEqual([0, 0, 0.25, 0.25, 20, 1100, 120_000, 5_400_000]);
  });

  it("writes durations in the shortest unit", () => {
    expect([0, 0.25, 20, 90_000, 3_600_000].map(units.canonicalDuration)).toEqual([
      "0ms",
      "250us",
      "20ms",
      "90s",
      "1h",
    ]);
    expect(units.labelDuration(20)).toBe("20 ms");
  });

  it.each(["20", "10m", "1h30min", "-1s", "0.1us"])("refuses the duration %s", (text) => {
    expect(refusalOf(() => units.parseDurationMs(text))).toContain(`"${text}"`);
  });

  it("reads and writes percentages without float error", () => {
    expect(["2%", "0.1 %", "7%", "0", "100%"].map(units.parsePercent)).toEqual([0.02, 0.001, 0.07, 0, 1]);
    expect([0.07, 1e-7, 0, 1].map(units.canonicalPercent)).toEqual(["7%", "0.00001%", "0%", "100%"]);
  });

  it("offers both readings of a proportion without a sign", () => {
    expect(refusalOf(() => units.parsePercent("0.02"))).toContain("2% or 0.02%");
    expect(refusalOf(() => units.parsePercent("101%"))).toContain("more than 100%");
  });

  it("reads counts as decimal whole numbers", () => {
    expect(["0", "010", "1e3", "5.0"].map(units.parseCount)).toEqual([0, 10, 1000, 5]);
    for (const text of ["1.5", "-1", "0x10", "five", "1e16"]) {
      expect(refusalOf(() => units.parseCount(text))).toContain(`"${text}"`);
    }
  });
});

describe("every unit", () => {
  it("reads back what it writes", () => {
    const property = fc.property(
      round(Number.MAX_SAFE_INTEGER),
      round(1e14),
      fc.double({ min: 0, max: 1, noNaN: true }),
      (whole, us, fraction) => {
        expect(units.parseBytes(units.canonicalBytes(whole))).toBe(whole);
        expect(units.parseBytes(units.labelBytes(whole))).toBe(whole);
        expect(units.parseRateBps(units.canonicalRate(whole))).toBe(whole);
        expect(units.parseRateBps(units.labelRate(whole))).toBe(whole);
        expect(units.parseDurationMs(units.canonicalDuration(us / 1000))).toBe(us / 1000);
        expect(units.parseDurationMs(units.labelDuration(us / 1000))).toBe(us / 1000);
        expect(units.parsePercent(units.canonicalPercent(fraction))).toBe(fraction);
      },
    );
    fc.assert(property, seeded);
  });

  it("gives a finite number or an InputError for any text", () => {
    const parsers = [
      units.parseBytes,
      units.parseRateBps,
      units.parseDurationMs,
      units.parsePercent,
      units.parseCount,
    ];
    const text = fc.string({ unit: fc.constantFrom(..."0019..e-+ kMBbis%/", "bit", "e999"), maxLength: 8 });
    const property = fc.property(text, fc.constantFrom(...parsers), (typed, parse) => {
      try {
        return Number.isFinite(parse(typed));
      } catch (error) {
        return error instanceof InputError;
      }
    });
    fc.assert(property, { ...seeded, numRuns: 2000 });
  });
});
