import { expect, it } from "vitest";
import type { Levels } from "./factor.js";
import { describeLevels, levelLabel, namingFactors, varyingFactors } from "./naming.js";
import { testSchema } from "./schema.fixture.js";

it("labels a canonical level, and leaves a name as it was typed", () => {
  const labels = ["1gbit", "1Gbps", "<b>office</b>"].map((level) => levelLabel(testSchema, "link", level));
  expect(labels).toEqual(["1 Gbit/s", "1Gbps", "<b>office</b>"]);
  expect(levelLabel(testSchema, "network", "4g")).toBe("4g");
});

it("describes levels in the schema's order, after the user's keys and before the repeat", () => {
  const factors = { repeat: "1", link: "1gbit", size: "500MB", client: "chromium", place: "lab" };
  expect(describeLevels(testSchema, factors)).toBe("lab, chromium, 500 MB, 1 Gbit/s, repeat 1");
  expect(describeLevels(testSchema, factors, ["link", "client", "tuning"])).toBe("chromium, 1 Gbit/s");
});

it("counts a factor as varying only when it has several levels", () => {
  const cells: { factors: Levels }[] = [
    { factors: { client: "curl", size: "1MB" } },
    { factors: { client: "chromium", size: "1MB", build: "full" } },
  ];
  expect(varyingFactors(cells)).toEqual(["client"]);
});

it("names a cell by a named level, and not also by what that sets", () => {
  const cells: { factors: Levels }[] = [
    { factors: { network: "mobile", link: "30mbit", client: "curl", repeat: "0" } },
    { factors: { network: "fibre", link: "1gbit", client: "chromium", repeat: "1" } },
  ];
  const network = [
    { name: "mobile", sets: { link: "30mbit" } },
    { name: "fibre", sets: { link: "1gbit" } },
  ];
  const study = { factors: { network, client: ["curl", "chromium"] } };
  expect(namingFactors(cells, study, testSchema)).toEqual(["network", "client", "repeat"]);
});
