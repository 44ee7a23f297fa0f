import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchCache, stubEnvironment } from "../scratch-folder.fixture.js";
import { studyFromFile } from "../study/from-file.js";
import { levelLabel } from "../study/naming.js";
import { planStudy } from "../study/planning.js";
import { refusalOf } from "../study/refusal.fixture.js";
import { repeatCommand } from "../study/restate.js";
import { meanMbps } from "../traces/describe.js";
import {
  folderWith,
  groupStudy,
  steadyTrace,
  traceSchema,
  traceStudy,
} from "../traces/trace-study.fixture.js";
import { isTraceLink, linkSourceOf } from "./link-factor.js";

const cellsOf = (study) =>
  planStudy(study, traceSchema).cells.filter(({ factors }) => factors.protocol === "h2");
const namesOf = (study) => cellsOf(study).map(({ factors }) => factors.link);
const meansOf = (study) => cellsOf(study).map(({ settings }) => meanMbps(linkSourceOf(settings).rate));
const twoWalks = () => folderWith({ "a/walk": steadyTrace(10), "b/walk": steadyTrace(20) });

test("rates, built-in names and files mix in one list", () => {
  const study = traceStudy(twoWalks(), { link: "1000Mbps,Ethernet,5g-walking-1,a/walk" });
  expect(namesOf(study)).toEqual(["1gbit", "ethernet", "5g-walking-1", "walk"]);
  expect(cellsOf(study).map(({ settings }) => isTraceLink(settings))).toEqual([false, false, true, true]);
  expect(cellsOf(study).map(({ settings }) => linkSourceOf(settings))).toMatchObject([
    { label: "1 Gbit/s", rate: 1e9 },
    { rate: 1e9, rttMs: 1 },
    { label: "5g-walking-1 (synthetic)", rttMs: 20, queue: "2bdp" },
    { label: "walk", rate: { format: "lumos5g" } },
  ]);
});

test("a study follows from a file's content, wherever the file lies", () => {
  const here = traceStudy(twoWalks(), { link: "a/walk" });
  const elsewhere = folderWith({ walk: steadyTrace(10) });
  expect(traceStudy("/", { link: join(elsewhere, "walk") })).toEqual(here);
  expect(traceStudy(twoWalks(), { link: "b/walk" }).seed).not.toBe(here.seed);
});

test("two files of one name are refused until one is labelled", () => {
  expect(refusalOf(() => traceStudy(twoWalks(), { link: "a/walk,b/walk" }))).toMatch(/"walk".*NAME=b\/walk/s);
  const study = traceStudy(twoWalks(), { link: "a/walk,fast=b/walk" });
  expect([namesOf(study), meansOf(study)]).toEqual([
    ["walk", "fast"],
    [10, 20],
  ]);
});

test("a path may hold = and a comma, with or without a label", () => {
  const folder = folderWith({ "speed=5/a,b": steadyTrace(10) });
  expect(namesOf(traceStudy(folder, { link: "speed=5/a\\,b,x=speed=5/a\\,b" }))).toEqual(["a,b", "x"]);
});

test("a file called like a rate or a built-in link is never taken for one", () => {
  const folder = folderWith({ "1gbit": steadyTrace(10), "5g-walking-1": steadyTrace(20) });
  const names = namesOf(traceStudy(folder, { link: "1gbit,./1gbit,5g-walking-1,./5g-walking-1" }));
  expect(names.map((name) => levelLabel(traceSchema, "link", name))).toEqual([
    "1 Gbit/s",
    "./1gbit",
    "5g-walking-1 (synthetic)",
    "./5g-walking-1",
  ]);
});

test("an imported trace is found by its name", () => {
  stubEnvironment({ QUICGAP_HOME: folderWith({ "quicgap-traces/commute": steadyTrace(30) }) });
  expect(meansOf(traceStudy(twoWalks(), { link: "commute" }))).toEqual([30]);
  expect(refusalOf(() => traceStudy(twoWalks(), { link: "comute" }))).toContain('Did you mean "commute"?');
});

test("--trace-unit applies to files alone", () => {
  const study = traceStudy(twoWalks(), { link: "a/walk,4g-walking-1,1gbit", "trace-unit": "MB/s" });
  const cells = cellsOf(study);
  expect(cells.map(({ factors }) => factors["trace-unit"])).toEqual(["MB/s", undefined, undefined]);
  expect(meanMbps(linkSourceOf(cells[0].settings).rate)).toBe(80);
});

test("a folder gives a cell for each file below it, but for hidden ones and READMEs", () => {
  const folder = folderWith({
    "g/b": steadyTrace(10),
    "g/inner/a": steadyTrace(20),
    "g/README.md": "words",
    "g/.git/config": "words",
  });
  symlinkSync("..", join(folder, "g/inner/up"));
  const study = traceStudy(folder, { link: "g/" });
  expect(cellsOf(study).map(({ factors }) => [factors.link, factors.trace])).toEqual([
    ["g", "b"],
    ["g", "inner/a"],
  ]);
  expect(meansOf(study)).toEqual([10, 20]);
});

test("a group's traces count against the trial limit", () => {
  expect(refusalOf(() => groupStudy(6, { rounds: "10000" }))).toContain("12 cells x 10,000 rounds");
});

test("links are compared only where their traces pair up", () => {
  const folder = twoWalks();
  expect(planStudy(traceStudy(folder, { link: "a,b" }, { compare: "link" }), traceSchema).pairs).toHaveLength(
    2,
  );
  expect(refusalOf(() => traceStudy(folder, { link: "1gbit,a" }, { compare: "link" }))).toContain(
    '"a" is a group',
  );
});

test("a study file's paths start beside it, and those of --set where they were typed", () => {
  const folder = folderWith({
    "s/study.yaml": "workload: download\nfactors:\n  net:\n    slow: { link: walk, size: 1MB }\n",
    "s/plain.yaml": "workload: download\n",
    "s/walk": steadyTrace(10),
    walk: steadyTrace(20),
  });
  const read = (name, set) =>
    studyFromFile(join(folder, "s", name), [traceSchema], { options: {}, set, folder });
  expect(cellsOf(read("study.yaml", []))[0].factors).toMatchObject({ net: "slow", link: "walk" });
  expect([meansOf(read("study.yaml", [])), meansOf(read("plain.yaml", ["link=walk"]))]).toEqual([[10], [20]]);
});

test("the command that repeats a study names built-in links, and the copies of files", () => {
  const study = traceStudy(twoWalks(), { link: "5g-walking,a/walk,x=b" });
  expect(repeatCommand(study, traceSchema)).toMatch(
    /--link 5g-walking,traces\/\w{12}\/walk,x=traces\/\w{12}\/b /,
  );
});

test.each([
  ["100mb/s", /bits or bytes/],
  ["1.5G", /ambiguous/],
  ["1kbit", /too small/],
  ["5gwalking", /Did you mean "5g-walking"/],
  ["etherent", /Did you mean "ethernet"/],
  ["lumos5g", /trace fetch lumos5g` first/],
  ["lumos5g/5G", /trace fetch lumos5g` first/],
  ["a/wlak", /no trace file or folder "a\/wlak"/],
])("the link %s is refused for its own cause", (link, cause) => {
  scratchCache();
  expect(refusalOf(() => traceStudy(twoWalks(), { link }))).toMatch(cause);
});
