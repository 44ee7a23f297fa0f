import { expect, test } from "vitest";
import { accountPage } from "./account-page.js";
import { accountText } from "./account-text.js";
import { explain } from "./explain.js";
import { accountOfExplanation } from "./explanation-account.js";
import { syntheticAsk } from "./lab.fixture.js";
import { roundsToConfirm } from "./step.js";

function curing(name, cause, levels) {
  const cures = levels.map((level) => ({ level, where: "<server>.conf", line: `${name} ${level};` }));
  return { name, cures: (_settings, limit) => (limit.cause === cause ? cures : []) };
}

const schema = {
  factors: [
    curing("window", "flow-control", ["small", "large"]),
    curing("buffer", "socket-buffer", ["large"]),
    curing("gro", "receiver-cpu", ["on"]),
    { ...curing("browser.flag", "flow-control", ["on"]), only: { needs: "a browser", holds: () => false } },
    curing("absent", "flow-control", ["on"]),
  ].map((factor) => ({ ...factor, parse: String, canonical: String, label: String })),
  unsupported: (settings) => settings.absent && "this kernel lacks it",
};

/** A window of 25 Mbit/s hides a buffer of 100, which hides the link's 470. */
function layered(sets) {
  if (sets.protocol === "h2") return { mbps: 480, cause: "link" };
  const limits = [
    { mbps: { small: 50, large: 900 }[sets.window] ?? 25, cause: "flow-control" },
    { mbps: sets.buffer ? 900 : 100, cause: "socket-buffer" },
    { mbps: 470, cause: "link" },
  ];
  return limits.sort((a, b) => a.mbps - b.mbps)[0];
}

async function explained(model, more = {}, lab = {}) {
  const { ask, asked } = syntheticAsk(model, lab);
  const found = await explain({
    schema,
    settings: { link: "500mbit", rtt: "20ms", protocol: "h3", size: "100MB" },
    protocols: ["h2", "h3"],
    keepsSize: false,
    rounds: 3,
    ask,
    controls: async () => [],
    timeLeftMs: () => Infinity,
    ...more,
  });
  return { found, asked };
}

test("it lifts one limit after another until the link is the limit", async () => {
  const { found } = await explained(layered);
  expect(found.steps.map(({ bottleneck }) => bottleneck.cause)).toEqual(["flow-control", "socket-buffer"]);
  expect(found.steps[0].cures.map(({ level, gain }) => [level, Math.round(gain.ratio)])).toEqual([
    ["large", 4],
    ["small", 2],
  ]);
  expect(found.changes.map(({ line }) => line)).toEqual(["window large;", "buffer large;"]);
  expect(found.ending).toBe("link");
  expect(found.after.results[1].gain.ratio).toBeCloseTo(470 / 480, 1);
});

test("a slow download is measured at a small size, which grows as it is cured, unless the user gave one", async () => {
  const { found } = await explained(layered);
  // Two seconds at 25, 100 and 470 Mbit/s, to two digits.
  const sizesMb = [...found.steps, found.after].map(({ size }) => Number.parseFloat(size));
  expect(sizesMb[0]).toBeCloseTo(6.25, 0);
  expect(sizesMb[1]).toBe(25);
  expect(sizesMb[2]).toBe(120);
  const { asked } = await explained(layered, { keepsSize: true });
  expect(new Set(asked.flatMap(({ sides }) => sides.map(({ sets }) => sets.size)))).toEqual(
    new Set(["100MB"]),
  );
});

test("a cure that runs into another limit is tried together with that limit's cures", async () => {
  const { found } = await explained(({ gro, window }) => {
    if (!gro) return { mbps: 300, cause: "receiver-cpu" };
    return window === "large" ? { mbps: 470, cause: "link" } : { mbps: 150, cause: "flow-control" };
  });
  expect(found.changes.map(({ line }) => line)).toEqual(["gro on;", "window large;"]);
  expect(found.ending).toBe("link");
});

test("a gain that fresh rounds do not show again is not kept", async () => {
  const lucky = (sets, { name }) => ({
    mbps: sets.gro && name.endsWith("cures") ? 400 : 300,
    cause: "receiver-cpu",
  });
  const { found } = await explained(lucky);
  expect(found).toMatchObject({ ending: "nothing-helps", changes: [], after: null });
  expect(found.steps[0].cures[0].confirmation.gain.ratio).toBeCloseTo(1, 1);
});

test("a ranking too noisy to show anything is repeated with twice the rounds, if there is time", async () => {
  const model = ({ gro }) => (gro ? { mbps: 470, cause: "link" } : { mbps: 300, cause: "receiver-cpu" });
  const withNoisyRanking = () => {
    const { ask } = syntheticAsk(model);
    return async (question) => {
      const answer = await ask(question);
      if (!question.name.endsWith("cures") || question.rounds > 3) return answer;
      const [before, cure] = answer.results;
      return { ...answer, results: [before, { ...cure, gain: { n: 3, ratio: 0.95, ci95: [0.4, 2.3] } }] };
    };
  };
  const { found } = await explained(model, { ask: withNoisyRanking() });
  expect(found.steps[0]).toMatchObject({ cures: [{ gain: { n: 6 } }], kept: { factor: "gro" } });
  const hurried = await explained(model, { ask: withNoisyRanking(), timeLeftMs: () => 0 });
  expect(hurried.found.ending).toBe("nothing-helps");
  const quiet = await explained(() => ({ mbps: 300, cause: "receiver-cpu" }));
  expect(quiet.asked.filter(({ name }) => name.endsWith("cures"))).toHaveLength(1);
});

test("a gain that noise hides is offered as unconfirmed, and not kept", async () => {
  const { found } = await explained(() => ({ mbps: 300, cause: "receiver-cpu" }));
  const [step] = found.steps;
  const cures = [{ ...step.cures[0], gain: { n: 3, ratio: 1.08, ci95: [0.94, 1.25] } }];
  const said = accountText(accountOfExplanation({ ...found, steps: [{ ...step, cures }] }, schema, []));
  expect(said).toMatch(/No change was shown to help.*\+8\.0%.*\(unconfirmed\):\s+gro on;\s*$/s);
});

test("cures that do nothing are seldom kept, however noisy the trials", async () => {
  let keptCount = 0;
  for (let seed = 1; seed <= 300; seed++) {
    const { found } = await explained(
      () => ({ mbps: 300, cause: "flow-control" }),
      {},
      { noise: 0.1, seed: 7919 * seed },
    );
    keptCount += Number(found.changes.length > 0);
  }
  // Two confirmations at most, each of which passes by chance once in 40.
  expect(keptCount).toBeLessThanOrEqual(15);
});

test("a cure whose trials fail is shown as failed, and the next is taken", async () => {
  const { found } = await explained((sets) =>
    sets.window === "large" ? { error: "it crashed" } : layered(sets),
  );
  expect(found.steps[0].cures.at(-1)).toMatchObject({ level: "large", gain: null, errors: ["it crashed"] });
  expect(found.steps[0].kept.level).toBe("small");
});

test("noise is not blamed where a confirmation failed and no time was left for the next", async () => {
  const { found } = await explained(
    (sets, { name }) => (name.endsWith("confirm") ? { error: "it crashed" } : layered(sets)),
    { timeLeftMs: () => 0 },
  );
  const said = accountText(accountOfExplanation(found, schema, [])).replace(/\s+/g, " ");
  expect(said).toMatch(/The trials of some failed.*window=small, whose .* was not measured again/);
  expect(said).not.toContain("noise");
});

test("the evidence names the run that its paths start in", async () => {
  const { found } = await explained(layered);
  expect(accountText(accountOfExplanation(found, schema, []))).toContain("From the run 3-evidence.");
});

test("where the link is the limit from the start, nothing is tried", async () => {
  const { found, asked } = await explained(() => ({ mbps: 470, cause: "link" }));
  expect(found).toMatchObject({ ending: "link", steps: [], evidenceFolder: null });
  expect(asked.map(({ name }) => name)).toEqual(["pilot", "gap"]);
});

test("with no cause named, the cures of the usual ones are tried", async () => {
  const { found } = await explained((sets) => ({
    mbps: sets.gro ? 470 : 200,
    cause: sets.gro ? "link" : "unknown",
  }));
  expect(found.steps[0].cures.map(({ factor }) => factor).sort()).toEqual([
    "buffer",
    "gro",
    "window",
    "window",
  ]);
  expect(found.changes.map(({ factor }) => factor)).toEqual(["gro"]);
});

test("out of time, it still measures what the first step gained, and says that it stopped", async () => {
  const { found } = await explained(layered, { timeLeftMs: () => 0 });
  expect(found).toMatchObject({ ending: "time", steps: [{}], bottleneck: { cause: "socket-buffer" } });
});

test("a small gain in much noise gets more rounds than a large one", () => {
  expect(roundsToConfirm({ n: 3, ratio: 4, ci95: [3.8, 4.2] })).toBe(3);
  expect(roundsToConfirm({ n: 3, ratio: 1.05, ci95: [0.8, 1.38] })).toBe(8);
});

test("terminal and page end with the lines to paste, as text", async () => {
  const account = accountOfExplanation((await explained(layered)).found, schema, []);
  expect(account.finding).toMatch(
    /^HTTP\/3's goodput is -94\.\d% .* flow control\. With 2 changes it is -\d\.\d% .* the link\.$/,
  );
  expect(accountText(account)).toMatch(/<server>\.conf:\n {4}window large;\n {4}buffer large;\n$/);
  expect(accountPage(account, 0.02)).toContain(
    "<h3>&lt;server&gt;.conf</h3><pre><code>window large;\nbuffer large;",
  );
});
