import { expect, it } from "vitest";
import { testStudy } from "../../study/schema.fixture.js";
import type { Study } from "../../study/study.js";
import { pageOf } from "../page.js";
import { inputOf, runOf } from "../report.fixture.js";
import { axesOf } from "./level-axis.js";
import { panelsOf } from "./sweep-panels.js";

function sidesByPanel(study: Study): [title: string, sides: number[]][] {
  const page = pageOf(inputOf(runOf(study)));
  return axesOf(page.headline, page)
    .flatMap((axis) => panelsOf(axis, page))
    .map(({ title, cells }) => [title, cells.map(({ side }) => side).sort()]);
}

it("makes a panel for each level of another factor that varies", () => {
  expect(sidesByPanel(testStudy({ client: ["curl", "firefox"], link: ["1gbit", "2gbit"] }))).toEqual([
    ["curl", [0, 0, 1, 1]],
    ["firefox", [0, 0, 1, 1]],
  ]);
});

it("draws a level that was given twice as two sides", () => {
  expect(sidesByPanel(testStudy({ protocol: ["h2", "h3", "h2"] }))).toEqual([["", [0, 1, 2]]]);
});

it("repeats a baseline beside each level of a factor that it lacks", () => {
  const factors = { client: ["curl", "firefox"], protocol: ["h3"], "browser-download": ["manager", "fetch"] };
  expect(sidesByPanel(testStudy(factors, { compare: "client" }))).toEqual([
    ["download manager", [0, 1]],
    ["fetch()", [0, 1]],
  ]);
});
