import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../harness/package-root.js";
import { encodeRung, missingRecipes, rungFolder } from "../workloads/video/ladder/encode.js";
import { recipesOf } from "../workloads/video/ladder/recipe.js";
import { quicgap, readJson, study } from "./quicgap.fixture.js";
import { LIGHT, saved, video } from "./video.fixture.js";

test.each([
  ["20+40+80+120+160+200mbit", "1s"],
  ["0.2+200mbit", "4s"],
])("each rung of %s in chunks of %s is within 2%% of its label", async (ladder, chunk) => {
  const recipes = recipesOf({ ladder, chunk, resolution: "640x360" });
  for (const recipe of missingRecipes(recipes)) await encodeRung(recipe, new AbortController().signal);
  for (const recipe of recipes) {
    const names = readdirSync(rungFolder(recipe)).filter((name) => name.endsWith(".m4s"));
    const bytes = names.reduce((sum, name) => sum + statSync(join(rungFolder(recipe), name)).size, 0);
    expect(Math.abs((bytes * 8000) / (names.length * recipe.chunkMs) / recipe.bitrateBps - 1)).toBeLessThan(
      0.02,
    );
  }
});

test.each([
  [80, "--link 100mbit --protocol h2"],
  [40, "--link 50mbit --protocol h3"],
])("rb settles at %i Mbit/s with %s", async (settledMbps, words) => {
  const { trials, dir, stdout } = await video(`--abr rb ${words} --chunk 1s --duration 10s`);
  expect(trials).toHaveLength(1);
  for (const { factors, videoChunks, metrics } of trials) {
    const rungs = videoChunks.map(({ bitrateMbps }) => bitrateMbps);
    expect(rungs).toHaveLength(10);
    expect(rungs[0]).toBe(20);
    expect(rungs.slice(-4)).toEqual(Array(4).fill(settledMbps));
    expect(metrics.bitrateMbps).toBeCloseTo(rungs.reduce((a, b) => a + b) / 10, 1);
    expect(new Set(videoChunks.map(({ protocol }) => protocol))).toEqual(new Set([factors.protocol]));
    expect(metrics.receiverNetworkCpuS + metrics.receiverOtherCpuS).toBeCloseTo(metrics.receiverCpuS, 3);
  }
  for (const text of [stdout, readFileSync(join(dir, "report.html"), "utf8")])
    expect(text).toMatch(/small picture \(640x360\) padded/);
});

test("dash.js's own rules play, and take its settings", async () => {
  const { trials } = await video(
    `${LIGHT} --abr bola,throughput,dynamic --set dashjs.streaming.abr.maxBitrate.video=2500`,
  );
  expect(trials).toHaveLength(3);
  for (const { videoChunks } of trials)
    expect(Math.max(...videoChunks.map(({ bitrateMbps }) => bitrateMbps))).toBe(2);
});

test("a module picks every rung, knows what it should, and runs off the receiver's cores", async () => {
  const rule = saved(
    "my rule.js",
    `import { readFileSync } from "node:fs";
export async function choose(situation) {
  const cpus = /Cpus_allowed_list:\\s*(.*)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
  console.log(JSON.stringify({ ...situation, cpus }));
  return [situation.params.first, 0, 1][situation.history.length];
}`,
  );
  const { trials, dir } = await video(`${LIGHT} --set abr.first=2 --abr`, rule);
  const [{ videoChunks, metrics, raw, factors }] = trials;
  expect(factors.abr).toBe("my rule.js");
  expect(videoChunks.map(({ rung }) => rung)).toEqual([2, 0, 1]);
  expect(metrics.bitrateMbps).toBeCloseTo((4 + 1 + 2) / 3, 1);
  expect(metrics.switchCount).toBe(2);
  const asked = raw("rule.log").trim().split("\n").map(JSON.parse);
  expect(asked.map(({ params }) => params.chunksLeft)).toEqual([3, 2, 1]);
  expect(asked.map(({ nextSizes }, index) => nextSizes[[2, 0, 1][index]])).toEqual(
    videoChunks.map(({ bytes }) => bytes),
  );
  expect(asked[2]).toMatchObject({ ladder: [1, 2, 4], history: [{ rung: 2 }, { rung: 0 }] });
  expect(asked[2].bufferS).toBeGreaterThan(1.5);
  const { cores } = readJson(dir, "run.json").environment;
  expect(Number(asked[0].cpus.split(/[-,]/).at(-1))).toBe(Math.max(...cores.harness));

  // The run names its rule without this machine's path, and its own study file finds it.
  expect(readFileSync(join(dir, "run.json"), "utf8")).not.toContain(rule);
  expect((await quicgap("study --dry-run", join(dir, "study.yaml"))).status).toBe(0);
});

test("the MPC example climbs to the top rung of a light ladder", async () => {
  const { trials } = await video(`${LIGHT} --abr`, packagePath("examples", "mpc.py"));
  expect(trials[0].videoChunks.at(-1).bitrateMbps).toBe(4);
});

test("a rule that throws or hangs fails its own trial, and the run goes on", async () => {
  const rules = [
    saved(
      "throws.js",
      'export const choose = ({ history }) => { if (history.length) throw new Error("no model"); return 0; };',
    ),
    saved("hangs.js", "export const choose = ({ history }) => { while (history.length); return 0; };"),
  ];
  const { trials } = await study(1, `video --rounds 1 ${LIGHT} --abr`, [...rules, "bb"].join());
  expect(Object.fromEntries(trials.map(({ factors, error }) => [factors.abr, error]))).toEqual({
    "throws.js": expect.stringMatching(/throws\.js.*chunk 2.*no model/),
    "hangs.js": expect.stringMatching(/hangs\.js.*chunk 2.*no answer within 5 s/),
    bb: null,
  });
});
