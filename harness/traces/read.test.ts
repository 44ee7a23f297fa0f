import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../errors.js";
import { refusalFor, traceOf } from "./read.fixture.js";
import { readTrace } from "./read.js";

const EPOCH_MS = Date.UTC(2024, 11, 31, 23, 59, 58);

const TIMES: [heading: string, write: (ms: number) => string][] = [
  ["time_s", (ms) => String(ms / 1000)],
  ["Time (ms)", (ms) => String(ms)],
  ["timestamp", (ms) => String((EPOCH_MS + ms) / 1000)],
  ["epoch", (ms) => String(EPOCH_MS + ms)],
  ["time", (ms) => new Date(EPOCH_MS + ms).toISOString()],
];
const RATES: [heading: string, write: (kbps: number) => string][] = [
  ["rate_mbps", (kbps) => String(kbps / 1000)],
  ["Throughput [kbit/s]", (kbps) => String(kbps)],
  ["bandwidth bps", (kbps) => String(kbps * 1000)],
];
const ENCODINGS: ((text: string) => Buffer)[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(text, "latin1"),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  (text) => Buffer.from(text, "utf16le"),
];

const saving = fc.record({
  encode: fc.constantFrom(...ENCODINGS),
  lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
  title: fc.constantFrom([], ["Café run 7"], ["# logged on 2024-05-01, by bus", "// v2"]),
  hasBlankRows: fc.boolean(),
});
const dialect = fc.constantFrom([",", "."], ["\t", "."], [";", ","], ["\t", ","]);
// Two decimals of Mbit/s at most, since 1,234 is rightly refused.
const recording = fc.record({
  stepMs: fc.constantFrom(100, 250, 1000, 5000),
  kbps: fc
    .array(fc.nat(200_000), { minLength: 2, maxLength: 12 })
    .map((tens) => tens.map((ten, row) => 10 * (row === 0 ? ten + 1 : ten))),
});

function saved(rows: string[], how: typeof saving extends fc.Arbitrary<infer How> ? How : never): Buffer {
  const lines = [...how.title, ...rows].flatMap((line) => (how.hasBlankRows ? [line, ""] : [line]));
  return how.encode(lines.join(how.lineEnd));
}

function expectPeriods(bytes: Buffer, stepMs: number, kbps: number[]): void {
  expect(readTrace(bytes, "t").periods).toEqual(
    kbps.map((rate) => ({ durationS: stepMs / 1000, rateMbps: expect.closeTo(rate / 1000, 9) })),
  );
}

test("a table reads back equal however it is saved", () => {
  const table = fc.record({
    time: fc.constantFrom(...TIMES),
    rate: fc.constantFrom(...RATES),
    order: fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
    recase: fc.constantFrom(
      String,
      (text: string) => text.toUpperCase(),
      (text: string) => text.toLowerCase(),
    ),
    quote: fc.constantFrom("", '"'),
  });
  fc.assert(
    fc.property(recording, saving, dialect, table, ({ stepMs, kbps }, how, [delimiter, mark], shape) => {
      const { time, rate, order, recase, quote } = shape;
      const rows = [
        [time[0], rate[0], "RSRP", "Place"].map(recase),
        ...kbps.map((value, row) =>
          [time[1](row * stepMs), rate[1](value), "-90", "Málaga"].map((cell) => cell.replace(".", mark)),
        ),
      ];
      const lines = rows.map((cells) => order.map((index) => quote + cells[index] + quote).join(delimiter));
      expectPeriods(saved(lines, how), stepMs, kbps);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("two bare columns read back equal however they are saved", () => {
  const bare = fc.oneof(dialect, fc.constantFrom([" ", "."], [" ", ","], [", ", "."]));
  fc.assert(
    fc.property(recording, saving, bare, ({ stepMs, kbps }, how, [delimiter, mark]) => {
      const lines = kbps.map((value, row) =>
        [row * stepMs, value].map((figure) => String(figure / 1000).replace(".", mark)).join(delimiter),
      );
      expectPeriods(saved(lines, how), stepMs, kbps);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("any text gives a usable trace or an explained refusal", () => {
  const pieces = [
    "0",
    "1",
    "25",
    "1e300",
    "-",
    ".",
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\n",
    '"',
    "#",
    "[",
    "time,mbps\n",
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 16 }), (text) => {
      try {
        for (const { durationS, rateMbps } of traceOf(text).periods) {
          expect(durationS > 0 && rateMbps >= 0 && Number.isFinite(durationS + rateMbps)).toBe(true);
        }
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  ["", "t: the trace is empty"],
  ["\ufeff\r\n,,\r\n", "t: the trace is empty"],
  ["[]", "t: the trace is empty"],
  ["time_s,rate_mbps\n", "t: found no rows"],
  ["0 0\n1 0\n", "t: every rate is 0"],
  ['{"log": {}}', "t: this JSON is not a trace"],
  ["PK\u0003\u0004", "t, line 1: binary data"],
])("%j is refused with %j", (text, message) => {
  expect(refusalFor(text)).toContain(message);
});

test("a format's name may be in any case, and a slip gets the nearest", () => {
  expect(traceOf("0 1\n1 2\n", { format: "Pensieve" }).format).toBe("pensieve");
  expect(refusalFor("0 1\n", { format: "pensive" })).toContain('Did you mean "pensieve"?');
});
