import { expect, it } from "vitest";
import { headerOf, trialOf } from "../results/stored-run.fixture.js";
import { UNTIMED } from "../stats/untimed.js";
import { findingsShape } from "./findings.js";
import { scorecardOf } from "./scorecard.js";
import { scoreTally } from "./text.js";

const cell = (factors, values, fields = {}) =>
  values.map((value, index) =>
    trialOf("id", {
      round: index + 1,
      factors,
      ...(value === null ? { status: "failed", metrics: {} } : { metrics: { goodputMbps: value } }),
      ...fields,
    }),
  );
const pair = (factors, h2, h3, fields = {}) => [
  ...cell({ ...factors, protocol: "h2" }, h2, fields),
  ...cell({ ...factors, protocol: "h3" }, h3, fields),
];
const source = (trials, header = {}, name = "sizes") => ({
  name,
  study: "sizes",
  trials,
  header: { ...headerOf(), ...header },
});
const withFactors = (factors) => ({ study: { ...headerOf().study, factors } });

function card(figure, sources, more = {}) {
  const rows = [{ what: "a halving", published: { ratio: 0.5 } }];
  const figures = [{ where: "Fig. 1", study: "sizes", metric: "goodputMbps", rows, ...figure }];
  return scorecardOf(findingsShape.parse({ source: "a synthetic paper", figures, ...more }), sources);
}
const rowOf = (figure, ...sources) => card(figure, sources).rows[0];
const HALVED = pair({ size: "1GB" }, [800, 800, 800], [400, 400, 400]);

it("takes the selected cells of its own study and purpose, and no others", () => {
  const others = [
    ...pair({ size: "1MB" }, [1, 1, 1], [9, 9, 9]),
    ...pair({ size: "1GB" }, [1], [9], { purpose: "capture" }),
  ];
  const stranger = { ...source(pair({ size: "1GB" }, [1], [9]), {}, "other"), study: "other" };
  expect(rowOf({ select: { size: "1GB" } }, source([...HALVED, ...others]), stranger)).toMatchObject({
    verdict: "holds",
    ours: { ratio: 0.5, n: 3, unit: "round", baselineMean: 800, candidateMean: 400 },
    standIns: [],
    doubts: [],
  });
});

it("averages the cells of one round, and counts the round once", () => {
  const trials = [...HALVED, ...pair({ size: "2GB" }, [200, 200, 200], [200, 200, 200])];
  expect(rowOf({}, source(trials)).ours).toMatchObject({ ratio: 0.6, n: 3 });
});

it("pairs named levels that set different factors", () => {
  const cure = [
    { name: "none", sets: { a: "off" } },
    { name: "some", sets: { b: "on" } },
  ];
  const trials = [
    ...cell({ cure: "none", a: "off" }, [8, 8, 8]),
    ...cell({ cure: "some", b: "on" }, [4, 4, 4]),
  ];
  const figure = { baseline: { cure: "none" }, candidate: { cure: "some" } };
  expect(rowOf(figure, source(trials, withFactors({ cure }))).ours).toMatchObject({ ratio: 0.5, n: 3 });
});

it("pairs sides although a factor applies to one alone, unless it has several levels there", () => {
  const withBuilds = (...builds) => [
    ...cell({ protocol: "h2" }, [8, 8, 8]),
    ...builds.flatMap((build) => cell({ protocol: "h3", build }, [4, 4, 4])),
  ];
  expect(rowOf({}, source(withBuilds("a"))).ours).toMatchObject({ ratio: 0.5, n: 3 });
  expect(rowOf({}, source(withBuilds("a", "b"))).ours).toBeNull();
});

it("takes an interval across a group's traces, and names synthetic ones", () => {
  const names = ["a", "b", "c", "d"];
  const link = [{ name: "5G", sets: {}, members: { factor: "link", key: "trace", files: [] } }];
  const trials = names.flatMap((trace) => pair({ link: "5G", trace }, [10, 30], [10, 10]));
  const header = (synthetic) => ({
    ...withFactors({ link }),
    traces: names.map((trace) => ({ link: "5G", trace, synthetic })),
  });
  expect(rowOf({ across: "link" }, source(trials, header(true)))).toMatchObject({
    ours: { ratio: 0.5, n: 4, unit: "trace" },
    standIns: ["synthetic traces for real ones"],
  });
  expect(rowOf({ across: "link" }, source(trials, header(false))).standIns).toEqual([]);
});

it("names the levels, cores and disclosed stand-ins in which the run differs from the source", () => {
  const figure = { levels: { size: "2GB" }, cores: 4, disclosed: "a small picture for 4K" };
  const setup = { tuning: [], notes: [], unequal: [], standIns: ["The picture is small."] };
  expect(rowOf(figure, source(HALVED, { setup })).standIns).toEqual([
    "a small picture for 4K",
    "1GB for 2GB",
    "1 core for 4",
  ]);
  expect(rowOf({ levels: { size: ["1GB", "2GB"] } }, source(HALVED)).standIns).toEqual(["1GB alone"]);
  expect(rowOf({ ...figure, levels: { size: "1GB" }, cores: 1 }, source(HALVED)).standIns).toEqual([]);
});

it.each([
  ["no trial", [], "no trial of sizes has these levels"],
  [
    "the same steps on both sides",
    pair({}, [8, 6, 8], [8, 6, 8]),
    "both sides always agreed, so the metric's steps may hide a gap",
  ],
  ["two rounds", pair({}, [8, 8], [4, 4]), "too few rounds for an interval"],
  ["failures on one side", pair({}, [8, 8, 8, 8], [4, 4, 4, null]), "failures fall mostly on one side"],
  [
    "an absent metric",
    pair({}, [8], [4], { metrics: {}, absent: { goodputMbps: "no root" } }),
    "goodputMbps is absent: no root",
  ],
])("is undecided with %s, and says so", (_what, trials, why) => {
  expect(rowOf({}, source(trials))).toMatchObject({ verdict: "undecided", why });
});

it("gives no verdict on a figure that needs more cores than the receiver had", () => {
  expect(rowOf({ leastCores: 2 }, source(HALVED))).toMatchObject({
    verdict: "undecided",
    ours: { ratio: 0.5 },
  });
  expect(rowOf({ leastCores: 1 }, source(HALVED)).verdict).toBe("holds");
});

it("leaves out both trials of a broken pair, and counts failures and warnings", () => {
  const trials = pair({}, [8, 8, 8, null, 99], [4, 4, 4, 99, null], {
    warnings: ["It was 1.5 ms late. Look."],
  });
  expect(rowOf({}, source(trials))).toMatchObject({
    ours: { ratio: 0.5, n: 3 },
    doubts: ["2 of 10 trials failed", '8 of 10 trials warn "It was 1.5 ms late"'],
  });
});

it("sets the runs' machine and programs beside the source's", () => {
  const setup = [
    { what: "receiver", published: "a Core i7", ours: ["cpu", "receiver-cores"] },
    { what: "client", published: "0.1", ours: "fetcher" },
    { what: "browser", published: "102", ours: "viewer" },
  ];
  const scorecard = card({}, [source(HALVED), source([], {}, "again")], { setup });
  expect(scorecard.differences.map(({ ours }) => ours)).toEqual([
    "Synthetic CPU, 1 core",
    "fetcher 1.0",
    "not used",
  ]);
  expect(scoreTally(scorecard)).toBe("Of 1 published claim, 1 holds.");
  expect(scoreTally(card({}, []))).toBe("Of 1 published claim, 1 is not measured.");
});

it("names the lack of cores where a side that needs them was not run", () => {
  expect(rowOf({ leastCores: 2 }, source(pair({}, [8, 8, 8], [])))).toMatchObject({
    ours: null,
    why: "this takes 2 cores at the receiver to show",
  });
});

function absoluteOf(absolute, trials, published: unknown = "7") {
  const rows = [{ what: "a figure", published }];
  const absolutes = [{ where: "Table 1", study: "sizes", metric: "goodputMbps", rows, ...absolute }];
  return card({}, [source(trials)], { absolutes }).absolutes[0];
}

it("sets a round's mean beside an absolute figure, with Student's interval and no verdict", () => {
  const trials = [...pair({ size: "1GB" }, [8, 9, 10], [10, 11, 12]), ...cell({ size: "1MB" }, [1, 1, 1])];
  const row = absoluteOf({ select: { size: "1GB" }, levels: { size: "2GB" } }, trials);
  // Rounds of 9, 10 and 11, and t = 4.3027 for two degrees of freedom.
  const half = 4.3027 / Math.sqrt(3);
  expect(row).toMatchObject({
    ours: { mean: 10, n: 3, ci95: [expect.closeTo(10 - half, 3), expect.closeTo(10 + half, 3)] },
    standIns: ["1GB for 2GB"],
  });
  expect(row).not.toHaveProperty("verdict");
});

it("takes a share within each trial, and leaves out a trial that lacks a part", () => {
  const trials = [
    { a: 1, b: 2, all: 6 },
    { a: 1, b: 0, all: 4 },
    { a: 9, all: 9 },
    { a: 1, b: 1, all: 0 },
  ].map((metrics, index) => trialOf("id", { round: index + 1, metrics }));
  expect(absoluteOf({ metric: ["a", "b"], over: "all", times: 100 }, trials)).toMatchObject({
    metric: "100 * (a + b) / all",
    ours: { mean: 37.5, n: 2, ci95: null },
  });
});

it.each([
  [[], "no trial of sizes has these levels"],
  [cell({}, [null]), "no successful trial has goodputMbps"],
  [cell({}, [8], { metrics: {}, absent: { goodputMbps: "no root" } }), "goodputMbps is absent: no root"],
])("says why an absolute figure was not measured: %#", (trials, why) => {
  expect(absoluteOf({}, trials)).toMatchObject({ ours: null, why });
});

it.each([
  ["2006", { text: "2,006", values: [2006] }],
  [
    { from: "50", to: "70" },
    { text: "50 to 70", values: [50, 70] },
  ],
  [
    { one: "5.42", other: "0" },
    { text: "one 5.42; other 0", values: [5.42, 0], names: ["one", "other"] },
  ],
])("shows the published figure %j", (given, published) => {
  expect(absoluteOf({}, [], given).published).toEqual(published);
});

it.each(["fast", "-1", " ", {}, { one: "x" }])("refuses the published figure %j", (given) => {
  expect(() => absoluteOf({}, [], given)).toThrow();
});

it("describes the lab that a run had, and passes no host off as the other", () => {
  const { environment } = headerOf();
  const setup = [["cpu", "receiver-cores"], "lab"].map((ours) => ({ what: "x", published: "y", ours }));
  const elsewhere = {
    ends: { receiver: "devtools://phone:9222" },
    environment: { ...environment, cores: { sender: [0], receiver: [] }, hosts: { sender: environment } },
  };
  const { differences, rows } = card({ cores: 4 }, [source(HALVED, elsewhere)], { setup });
  expect(differences.map(({ ours }) => ours)).toEqual([
    "Synthetic CPU at the sender, a receiver of unknown hardware",
    "a real network, as it is, at full fidelity",
  ]);
  expect(rows[0].standIns).toEqual(["unknown cores for 4"]);
  const inGuest = card({}, [source(HALVED, { ends: { sender: "vm" } })], { setup });
  expect(inGuest.differences[1].ours).toMatch(/^a virtual machine/);
});

it("neither confirms nor refutes a finding on an emulated server", () => {
  const trials = pair({}, [8, 8, 8], [4, 4, 4], { warnings: [UNTIMED] });
  expect(rowOf({}, source(trials))).toMatchObject({
    verdict: "undecided",
    why: "the server's CPU was emulated",
  });
});
