import { describe, expect, it } from "vitest";
import { testStudy } from "../study/schema.fixture.js";
import type { Study } from "../study/study.js";
import { type Dice, diceOf, runOf, summaryOf } from "./synthetic-run.fixture.js";

const STUDIES = 2000;
/** Two standard errors of a share near 95%. */
const SIMULATION_ERROR = 2 * Math.sqrt((0.95 * 0.05) / STUDIES);

/** Added to the logarithm of goodput. Each has mean zero, so the true ratio is the one put in. */
type Noise = (dice: Dice) => number;
const quiet: Noise = (dice) => 0.005 * dice.normal();
const skewed: Noise = (dice) => -0.03 * dice.skewed();
const stalling: Noise = (dice) => quiet(dice) + Math.log(0.5) * (Number(dice.uniform() < 0.1) - 0.1);

const FIVE = { rounds: 5 };
const TWENTY = { rounds: 20 };
const STOPPING = { rounds: 30, precision: 0.03 };

interface Scenario {
  readonly study: Partial<Study>;
  /** The truth. A ratio of 1 is run as A/A. */
  readonly ratio: number;
  readonly baseline: Noise;
  readonly candidate: Noise;
  readonly drifts: boolean;
}

/** Runs whole studies through the real planner and summary, and gives shares of them. */
function simulate(scenario: Scenario, studies: number, dice: Dice): { covered: number; different: number } {
  const { ratio, baseline, candidate } = scenario;
  const protocol = ["h2", ratio === 1 ? "h2" : "h3"];
  let covered = 0;
  let different = 0;
  for (let seed = 0; seed < studies; seed++) {
    let drift = 0;
    const run = runOf(testStudy({ protocol }, { ...scenario.study, seed, margin: 0 }), (factors) => {
      // The machine slows and wanders from trial to trial, also between the two of a pair.
      if (scenario.drifts) drift += 0.01 * dice.normal() - 0.005;
      const isCandidate = factors.protocol === "h3" || factors.repeat === "1";
      return 900 * Math.exp(drift + (isCandidate ? Math.log(ratio) + candidate(dice) : baseline(dice)));
    });
    const [comparison] = summaryOf(run).comparisons;
    if (!comparison?.ci95) throw new Error("the study gave no interval");
    if (comparison.ci95[0] <= ratio && ratio <= comparison.ci95[1]) covered++;
    if (comparison.verdict === "better" || comparison.verdict === "worse") different++;
  }
  return { covered: covered / studies, different: different / studies };
}

describe.each([
  ["five rounds", FIVE],
  ["early stopping", STOPPING],
])("with %s, drift and skewed noise on both sides", (_, study) => {
  const scenario = { study, baseline: skewed, candidate: skewed, drifts: true };

  it("intervals cover the truth at least 94 times in 100", () => {
    expect(simulate({ ...scenario, ratio: 0.7 }, STUDIES, diceOf(1)).covered).toBeGreaterThanOrEqual(0.94);
  });

  it("A/A is called different at most 5 times in 100, even with no margin", () => {
    const { different } = simulate({ ...scenario, ratio: 1 }, STUDIES, diceOf(2));
    expect(different).toBeLessThanOrEqual(0.05 + SIMULATION_ERROR);
  });
});

// These pin the figures that docs/statistics.md states. They are measurements of a weakness, not targets.
describe("with trouble on the candidate's side alone", () => {
  it.each([
    ["skew", FIVE, skewed, 0.9],
    ["skew", TWENTY, skewed, 0.93],
    ["skew", STOPPING, skewed, 0.92],
    ["rare stalls", FIVE, stalling, 0.41],
    ["rare stalls", TWENTY, stalling, 0.86],
    ["rare stalls", STOPPING, stalling, 0.4],
  ])("coverage under %s with %j is as documented", (_, study, candidate, documented) => {
    const scenario = { study, ratio: 0.7, baseline: quiet, candidate, drifts: false };
    expect(Math.abs(simulate(scenario, 1000, diceOf(1)).covered - documented)).toBeLessThan(0.01);
  });
});
