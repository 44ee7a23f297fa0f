import { expect, test } from "vitest";
import { refusalFor, stepsOf, traceOf } from "../read.fixture.js";

test("a rate holds across skipped seconds, repeats are averaged, and the last row lasts one usual step", () => {
  expect(stepsOf("7.0\t10\n8.0 20\n8.0\t40\n11.0\t0\n12.0\t5\n").flat()).toEqual([1, 10, 3, 30, 1, 0, 1, 5]);
});

test("two bare columns are read as Lumos5G, and the reading names the alternative", () => {
  const { format, reading } = traceOf("0 10\n1 20\n");
  expect(format).toBe("lumos5g");
  expect(reading).toMatch(/seconds.*Mbit\/s.*until the next row.*--trace-format pensieve/);
});

test.each(["Trace 25", "Time vs throughput", "# time rate", "[run 4]", "2024-05-01", "Drive test,"])(
  "%j above bare columns is a title",
  (title) => {
    expect(traceOf(`${title}\n0 10\n1 20\n`)).toEqual(traceOf("0 10\n1 20\n"));
  },
);

test("--trace-unit sets the unit", () => {
  expect(stepsOf("0 500\n1 2\n", { unit: "kB/s" }).flat()).toEqual([1, 4, 1, 0.016]);
});

test("steps that may be milliseconds need the format's name", () => {
  expect(refusalFor("0 5\n1000 6\n")).toMatch(
    /line 2: the time "1000" is ambiguous.*\n.*--trace-format lumos5g/,
  );
  expect(stepsOf("0 5\n1000 6\n", { format: "lumos5g" }).flat()).toEqual([1000, 5, 1000, 6]);
});

test.each([
  ["0 oops\n1 5\n2 5\n", 'line 1: the rate "oops" is not a number'],
  ["0,\n1,5\n2,5\n", "line 1: the rate is missing"],
  ["NaN 4\n1 5\n2 5\n", 'line 1: the time "NaN" is missing'],
  ["#DIV/0!\t4\n1\t5\n2\t5\n", 'line 1: the time "#DIV/0!" is not a number'],
  ["0 5 30\n1 5 30\n", "line 1: 3 cells"],
  ["0 2500000\n1 5\n", "--trace-unit"],
])("%j is refused with %j", (text, message) => {
  expect(refusalFor(text)).toContain(message);
});
