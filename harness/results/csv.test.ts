import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { testSchema } from "../study/schema.fixture.js";
import { trialsCsv } from "./csv.js";
import { headerOf, trialOf } from "./stored-run.fixture.js";
import type { Trial } from "./trial.js";

const csvOf = (...trials: Trial[]): string => trialsCsv({ header: headerOf(), trials }, testSchema);
const rowsOf = (...trials: Trial[]): Record<string, string>[] => parse(csvOf(...trials), { columns: true });

it("has a column for every declared factor and metric, even without trials", () => {
  const names = [...testSchema.factors, ...testSchema.metrics].map(({ name }) => name);
  expect(parse(csvOf())).toEqual([expect.arrayContaining(["id", "round", "status", ...names])]);
});

it("adds undeclared columns, and leaves absent values empty", () => {
  const extra = trialOf("a", { factors: { constructor: "4g" }, metrics: { oldMs: 0 } });
  expect(rowsOf(extra, trialOf("b"))).toMatchObject([
    { id: "a", constructor: "4g", oldMs: "0", goodputMbps: "", error: "" },
    { id: "b", constructor: "", oldMs: "", goodputMbps: "900" },
  ]);
});

it("keeps commas, quotes and line breaks inside their field", () => {
  const error = 'it said "no", twice\nand left';
  expect(rowsOf(trialOf("a", { status: "failed", error }))).toMatchObject([{ status: "failed", error }]);
});

it.each(["=1+1", "+1", "-1", "@SUM(A1)", "\t=1"])("keeps the name %j from becoming a formula", (name) => {
  expect(rowsOf(trialOf("a", { factors: { [name]: name } }))[0]?.[`'${name}`]).toBe(`'${name}`);
});

it("quotes a semicolon, at which some spreadsheets split", () => {
  expect(csvOf(trialOf("a", { factors: { link: "a;=1" } }))).toContain('"a;=1"');
});

it("keeps a negative number a number", () => {
  expect(rowsOf(trialOf("a", { metrics: { skewMs: -1.5 } }))[0]?.skewMs).toBe("-1.5");
});

it("keeps a factor apart from a fixed column of the same name", () => {
  expect(rowsOf(trialOf("a", { factors: { status: "busy" } }))).toMatchObject([
    { status: "ok", "factor.status": "busy" },
  ]);
});
