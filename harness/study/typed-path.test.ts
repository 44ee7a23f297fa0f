import { expect, it } from "vitest";
import { whereSought } from "./typed-path.js";

it("says where a relative path was looked for, and does not repeat an absolute one", () => {
  expect(whereSought("../walk.csv", "/data/studies")).toEqual(['It was looked for at "/data/walk.csv".']);
  expect(whereSought("/data/walk.csv", "/data/studies")).toEqual([]);
});
