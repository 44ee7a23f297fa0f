import { expect, it } from "vitest";
import type { Metric } from "../../study/metric.js";
import { testStudy } from "../../study/schema.fixture.js";
import type { Study } from "../../study/study.js";
import { pageOf } from "../page.js";
import { inputOf, reportSchema, runOf } from "../report.fixture.js";
import { axesOf, type LevelAxis } from "./level-axis.js";

function axes(study: Study): LevelAxis[] {
  return axesOf(reportSchema.metrics[0] as Metric, pageOf(inputOf(runOf(study))));
}

it("has an axis for each factor that varies", () => {
  const study = testStudy({ size: ["1MB", "2MB"], parallel: ["1", "2"] });
  expect(axes(study).map(({ key }) => key)).toEqual(["size", "parallel"]);
});

it("centres the single level where nothing varies", () => {
  expect(axes(testStudy())).toMatchObject([{ key: "link", levels: [{ label: "1 Gbit/s", place: 0.5 }] }]);
});

it("places levels by value, whatever their order in the study", () => {
  const [axis] = axes(testStudy({ link: ["500mbit", "100mbit", "200mbit"] }));
  expect(axis).toMatchObject({ kind: "linear", levels: [{ place: 0 }, { place: 0.25 }, { place: 1 }] });
});

it("turns logarithmic where levels span widely", () => {
  const [axis] = axes(testStudy({ size: ["1kB", "1MB", "1GB"] }));
  expect(axis?.kind).toBe("log");
  expect(axis?.levels[1]?.place).toBeCloseTo(0.5);
});

it("makes one evenly spaced axis of named levels that set two factors", () => {
  const { link: _link, size: _size, ...factors } = testStudy().factors;
  const network = [
    { name: "fibre", sets: { link: "1gbit", size: "1GB" } },
    { name: "dsl", sets: { link: "16mbit", size: "1MB" } },
    { name: "4g", sets: { link: "30mbit", size: "1MB" } },
  ];
  expect(axes({ ...testStudy(), factors: { ...factors, network } })).toMatchObject([
    {
      key: "network",
      kind: "nominal",
      levels: [{ label: "dsl" }, { label: "4g", place: 0.5 }, { label: "fibre" }],
    },
  ]);
});
