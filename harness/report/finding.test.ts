import { describe, expect, it } from "vitest";
import type { Comparison, Summary } from "../stats/summary.js";
import { testSchema, testStudy } from "../study/schema.fixture.js";
import type { Study, Verdict } from "../study/study.js";
import { finding } from "./finding.js";

function compared(
  link: string,
  ratio: number,
  verdict: Verdict | null,
  rest: Partial<Comparison> = {},
): Comparison {
  return {
    factors: { client: "curl", link },
    metric: "goodputMbps",
    baseline: "h2",
    candidate: "h3",
    n: 5,
    ratio,
    ci95: [ratio - 0.01, ratio + 0.01],
    verdict,
    correctedVerdict: verdict,
    baselineMean: 100,
    candidateMean: 100 * ratio,
    failures: { baseline: 0, candidate: 0 },
    warnings: [],
    ...rest,
  };
}

const LINKS = testStudy({ link: ["10mbit", "100mbit", "1gbit"] });

function found(comparisons: Comparison[], study: Study = LINKS, rest: Partial<Summary> = {}): string {
  const trials = { ok: 10, failed: 0, pending: 0 };
  const summary = { workload: "download", compare: study.compare, cells: [], unsupported: [], notes: [] };
  return finding(study, { ...summary, trials, comparisons, ...rest }, testSchema);
}

describe("with verdicts", () => {
  it("states one gap with its interval", () => {
    expect(found([compared("1gbit", 0.65, "worse")])).toBe(
      "On goodput, HTTP/3 is worse than HTTP/2; the gap is -35.0% (95% interval -36.0% to -34.0%).",
    );
  });

  it("says that all are within the margin", () => {
    expect(found([compared("10mbit", 1, "equivalent"), compared("1gbit", 0.995, "equivalent")])).toBe(
      "On goodput, HTTP/3 is within 2% of HTTP/2 in both comparisons; " +
        "the largest estimate is -0.5% (95% interval -1.5% to +0.5%) with 1 Gbit/s.",
    );
  });

  it("counts worse and better apart, and takes a half for a wider gap than one and a half", () => {
    const mixed = [
      compared("10mbit", 1.5, "better"),
      compared("100mbit", 1, "equivalent"),
      compared("1gbit", 0.5, "worse"),
    ];
    expect(found(mixed)).toBe(
      "On goodput, HTTP/3 is worse than HTTP/2 in 1 of 3 comparisons, better in 1 and within 2% in 1; " +
        "the largest gap is -50.0% (95% interval -51.0% to -49.0%) with 1 Gbit/s.",
    );
  });

  it("does not name an undecided estimate as the gap, however large", () => {
    expect(found([compared("10mbit", 0.1, "undecided"), compared("1gbit", 0.9, "worse")])).toContain(
      "undecided in 1; the largest clear gap is -10.0%",
    );
  });

  it("gives a difference in the unit of the study's first metric", () => {
    const drops = { metric: "socketDrops", ratio: undefined, difference: 12, ci95: [8, 16] } as const;
    expect(found([compared("1gbit", 1, "worse", drops)], { ...LINKS, metric: ["socketDrops"] })).toBe(
      "On socket drops, HTTP/3 is worse than HTTP/2; the gap is +12 packets (95% interval +8 to +16).",
    );
  });

  it("names another compared factor, and the candidate that has the gap", () => {
    const study = testStudy(
      { client: ["curl", "chromium", "firefox"], protocol: ["h3"] },
      { compare: "client" },
    );
    const against = (candidate: string, ratio: number): Comparison =>
      compared("1gbit", ratio, "worse", { baseline: "curl", candidate });
    expect(found([against("chromium", 0.8), against("firefox", 0.7)], study)).toBe(
      "On goodput, client chromium and firefox are worse than client curl in both comparisons; " +
        "the largest gap is -30.0% (95% interval -31.0% to -29.0%) with firefox.",
    );
  });

  it("names a candidate only beside an outcome that it had", () => {
    const client = ["curl", "chromium", "firefox"];
    const study = testStudy({ client, protocol: ["h3"] }, { compare: "client" });
    const mixed = [
      compared("1gbit", 1.1, "undecided", { baseline: "curl", candidate: "chromium" }),
      compared("1gbit", 1.3, "better", { baseline: "curl", candidate: "firefox" }),
    ];
    expect(found(mixed, study)).toContain(
      "client firefox is better than client curl in 1 of 2 comparisons and client chromium is undecided in 1;",
    );
  });
});

describe("without a verdict", () => {
  it("gives the estimate and asks for more rounds", () => {
    expect(found([compared("1gbit", 0.7, "undecided", { ci95: null, n: 2 })])).toBe(
      "On goodput, this run cannot tell HTTP/3 from HTTP/2; " +
        "the estimate is -30.0% (too few rounds for an interval), and more rounds would tell.",
    );
  });

  it("follows the corrected verdict, and says why an interval does not decide", () => {
    const lost = compared("1gbit", 0.97, "worse", { correctedVerdict: "undecided" });
    const sentence = found([compared("10mbit", 1, "undecided"), lost]);
    expect(sentence).toContain("cannot tell HTTP/3 from HTTP/2 in either comparison");
    expect(sentence).toContain("before correcting for the number of comparisons");
  });

  it("counts failures, and does not promise that rounds alone would cure them", () => {
    const lopsided = compared("1gbit", 0.7, "undecided", { failures: { baseline: 0, candidate: 2 } });
    expect(found([lopsided], LINKS, { trials: { ok: 8, failed: 2, pending: 4 } })).toMatch(
      /more rounds without failures would tell; 2 of 10 trials failed; the run is unfinished\.$/,
    );
  });

  it("calls neither side better on a metric with no direction", () => {
    const packets = compared("1gbit", 1.04, null, { metric: "wirePackets" });
    expect(found([packets], { ...LINKS, metric: ["wirePackets"] })).toContain(
      "without a verdict; the estimate is +4.0%",
    );
  });
});

describe("in an A/A test", () => {
  const same = { candidate: "h2" };

  it("compares the level with itself", () => {
    expect(found([compared("1gbit", 1, "equivalent", same)])).toMatch(
      /^On goodput in an A\/A test, HTTP\/2 is within 2% of itself;/,
    );
  });

  it("puts a gap down to chance or the set-up", () => {
    expect(found([compared("1gbit", 0.9, "worse", same)])).toContain("suspect chance or the set-up");
  });

  it("stays out of the count beside a real comparison", () => {
    expect(found([compared("1gbit", 0.5, "worse", same), compared("1gbit", 0.9, "worse")])).toMatch(
      /HTTP\/3 is worse than HTTP\/2; the gap is -10\.0%.*an A\/A test shows a gap/,
    );
  });
});

describe("with nothing compared", () => {
  it("gives the range of the cells' means", () => {
    const cells = Object.entries({ "1gbit": 940, "10mbit": 9.5 }).map(([link, mean]) => ({
      factors: { protocol: "h3", link },
      ok: 5,
      failed: 0,
      metrics: { goodputMbps: { n: 5, mean, ci95: null } },
    }));
    expect(found([], LINKS, { cells })).toBe(
      "Nothing was compared; the mean of goodput runs from 9.5 Mbit/s (HTTP/3, 10 Mbit/s) to 940 Mbit/s (HTTP/3, 1 Gbit/s).",
    );
  });

  it("says when one side never had a result", () => {
    const empty = compared("1gbit", 1, "undecided", { ratio: null, ci95: null, n: 0 });
    expect(found([empty], LINKS, { trials: { ok: 5, failed: 5, pending: 0 } })).toBe(
      "Nothing could be compared, since no round measured goodput on both sides; 5 of 10 trials failed.",
    );
  });

  it.each([
    [{ ok: 0, failed: 10, pending: 0 }, "Nothing was measured, since all 10 trials failed."],
    [{ ok: 0, failed: 0, pending: 10 }, "Nothing was measured, since no trial has finished."],
  ])("says why nothing was measured", (trials, sentence) => {
    expect(found([], LINKS, { trials })).toBe(sentence);
  });
});
