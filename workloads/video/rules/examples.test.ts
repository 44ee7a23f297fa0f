import fc from "fast-check";
import { expect, test } from "vitest";
import { packagePath } from "../../../harness/package-root.js";
import { LADDER, runningRule, situation } from "./situation.fixture.js";

const example = async (name) => (await runningRule(packagePath("examples", name))).choose;

test("cautious.js spends half of the last throughput, and nothing on a low buffer", async () => {
  const choose = await example("cautious.js");
  expect(await choose(situation())).toBe(0);
  expect(await choose(situation({ throughputs: [170] }))).toBe(2);
  expect(await choose(situation({ throughputs: [10] }))).toBe(0);
  expect(await choose(situation({ throughputs: [170], bufferS: 1 }))).toBe(0);
});

test("mpc.py gives the worked answers", async () => {
  const choose = await example("mpc.py");
  const ask = (rest) => choose(situation(rest));
  expect(await ask({})).toBe(0);
  expect(await ask({ throughputs: [1000] })).toBe(5);
  // Five top chunks take 4 s each and bring 2 s each, so 12 s of buffer just last.
  expect(await ask({ throughputs: [100], rung: 5, bufferS: 12 })).toBe(5);
  const last = { rung: 3, bufferS: 2, params: { chunksLeft: 1 } };
  // From 120 with 2 s of buffer, staying stalls for 0.4 s and scores 120 - 80, as does 80 - 40: the lower wins.
  expect(await ask({ ...last, throughputs: [100] })).toBe(2);
  expect(await ask({ ...last, throughputs: [125] })).toBe(3);
  // The mean is 133, but predicting 200 for 100 was 100% off. At 67, 40 scores -40 and 80 scores 40 - 80.
  expect(await ask({ ...last, throughputs: [200, 100] })).toBe(1);
});

test("mpc.py refuses a horizon that is no count", async () => {
  const choose = await example("mpc.py");
  await expect(choose(situation({ params: { horizon: 0 } }))).rejects.toThrow("abr.horizon must be");
});

function exhaustiveChoice({ bufferS, history, ladder, nextSizes, params }) {
  const linkMbps = history[0].throughputMbps;
  const steps = Math.min(params.horizon, params.chunksLeft);
  const scores = (step, previous, heldS) =>
    ladder.map((mbps, rung) => {
      const takesS = (step === 0 ? (nextSizes[rung] * 8) / 1e6 : mbps * params.chunkS) / linkMbps;
      const score = mbps - Math.abs(mbps - ladder[previous]) - ladder.at(-1) * Math.max(0, takesS - heldS);
      const thenS = Math.min(Math.max(0, heldS - takesS) + params.chunkS, params.bufferTargetS);
      return step + 1 === steps ? score : score + Math.max(...scores(step + 1, rung, thenS));
    });
  const all = scores(0, history[0].rung, bufferS);
  return all.findIndex((score) => score > Math.max(...all) - 1e-6);
}

test("mpc.py picks what an exhaustive search picks", async () => {
  const choose = await example("mpc.py");
  const cases = fc.record({
    ladder: fc.constantFrom(LADDER, [0.3, 0.75, 1.2, 1.85, 2.85, 4.3], [1, 2.5, 8], [5]),
    place: fc.nat(5),
    linkPercent: fc.integer({ min: 3, max: 130 }),
    bufferTenths: fc.nat(150),
    sizePercents: fc.array(fc.integer({ min: 70, max: 130 }), { minLength: 6, maxLength: 6 }),
    params: fc.record({
      horizon: fc.constantFrom(1, 3, 5, 5, 5),
      chunksLeft: fc.constantFrom(2, 50, 50, 50),
      chunkS: fc.constantFrom(1, 2, 4),
      bufferTargetS: fc.constantFrom(4, 30),
    }),
  });
  await fc.assert(
    fc.asyncProperty(cases, async ({ ladder, place, linkPercent, bufferTenths, sizePercents, params }) => {
      const throughputs = [(ladder.at(-1) * linkPercent) / 100];
      const even = situation({
        ladder,
        rung: place % ladder.length,
        throughputs,
        bufferS: bufferTenths / 10,
        params,
      });
      const asked = {
        ...even,
        nextSizes: even.nextSizes.map((bytes, rung) => (bytes * sizePercents[rung]) / 100),
      };
      expect(await choose(asked)).toBe(exhaustiveChoice(asked));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
