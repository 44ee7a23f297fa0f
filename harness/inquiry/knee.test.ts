import fc from "fast-check";
import { expect, test } from "vitest";
import { parseRateBps } from "../study/units.js";
import { accountText } from "./account-text.js";
import { findKnee, rangeOf } from "./knee.js";
import { accountOfKnee } from "./knee-account.js";
import { syntheticAsk } from "./lab.fixture.js";

/** HTTP/3 cannot pass `ceilingMbps`, so it is 5% behind at that over 0.95. */
function kneeOf(ceilingMbps, lab = {}, more = {}) {
  const model = ({ link, protocol }) => ({
    mbps: Math.min(parseRateBps(link) / 1e6, protocol === "h3" ? ceilingMbps : Infinity),
    cause: "link",
  });
  return findKnee({
    ...{
      settings: {},
      protocols: ["h2", "h3"],
      keepsSize: false,
      fromMbps: 100,
      toMbps: 5000,
      behind: 0.05,
      rounds: 4,
    },
    ask: syntheticAsk(model, lab).ask,
    timeLeftMs: () => Infinity,
    ...more,
  });
}

const findingOf = (knee) => accountOfKnee(knee, { factors: [] }).finding;

test("without noise, the range holds the true knee and is narrow", async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 100, max: 4000 }), async (ceilingMbps) => {
      const {
        rangeMbps: [low, high],
        kneeMbps,
      } = await kneeOf(ceilingMbps, { noise: 0 });
      expect(low).toBeLessThanOrEqual(ceilingMbps / 0.95 + 1e-6);
      expect(high).toBeGreaterThanOrEqual(ceilingMbps / 0.95 - 1e-6);
      expect(high / low).toBeLessThanOrEqual(1.15);
      expect(Math.abs(kneeMbps / (ceilingMbps / 0.95) - 1)).toBeLessThan(0.1);
    }),
    { seed: 6, numRuns: 60 },
  );
});

test("with noise, the range holds the true knee nine times in ten or more", async () => {
  let heldCount = 0;
  for (let seed = 1; seed <= 200; seed++) {
    const [low, high] = (await kneeOf(570, { noise: 0.02, seed: 7919 * seed })).rangeMbps;
    heldCount += Number((low ?? 0) <= 600 && 600 <= (high ?? Infinity));
  }
  expect(heldCount).toBeGreaterThanOrEqual(180);
});

test("a knee outside the rates tried is no figure", async () => {
  const [never, always] = [await kneeOf(Infinity), await kneeOf(20)];
  expect([never.kneeMbps, never.rangeMbps]).toEqual([null, [5000, null]]);
  expect(findingOf(never)).toBe(
    "HTTP/3 is not more than 5% behind HTTP/2 at 5 Gbit/s, the highest rate tried.",
  );
  expect([always.kneeMbps, always.rangeMbps]).toEqual([null, [null, 100]]);
  expect(findingOf(always)).toContain("Try a lower --from");
});

test("a rate at which it is behind does not count below one at which it keeps up", () => {
  const standings = ["behind", "level", "undecided", "behind", "behind"];
  expect(rangeOf(standings.map((standing, index) => ({ linkMbps: index + 1, standing })))).toEqual([2, 4]);
});

test("out of time, it says so", async () => {
  expect(await kneeOf(570, {}, { timeLeftMs: () => 0 })).toMatchObject({ isOutOfTime: true, points: [{}] });
});

test("where every trial fails, it gives each error once and does not ask for more rounds", async () => {
  const { ask } = syntheticAsk(() => ({ error: "it crashed" }));
  const said = accountText(accountOfKnee(await kneeOf(0, {}, { ask }), { factors: [] }));
  expect(said).toContain("Trials failed");
  expect(said).not.toContain("--rounds");
  expect(said.match(/A trial failed at 100 Mbit\/s: it crashed/g)).toHaveLength(1);
});

test("out of time before any rate is decided, it asks for time and not for rounds", async () => {
  const knee = await kneeOf(95, { noise: 0.3 }, { timeLeftMs: () => 0 });
  expect(findingOf(knee)).toMatch(/^No rate showed .* Try a larger --max-time\.$/);
});
