import { describe, expect, it } from "vitest";
import { EvidenceBuffer, evidenceFile } from "../results/evidence.js";
import { type Measured, measure, seriesOf } from "./measure.js";
import { fakeCatalog, fakeProbe, fakeWorkload } from "./plugins.fixture.js";

const workFile = evidenceFile<{ timesMs: number[] }>("work.json");
const lagFile = evidenceFile<{ lagsMs: number[] }>("lag.json");
const line = (name: string) => [{ title: name, unit: "", line: name, points: [] }];

const catalog = fakeCatalog({
  workload: fakeWorkload({
    read(evidence) {
      const saved = workFile.read(evidence);
      if (saved === undefined) return undefined;
      const durationMs = saved.timesMs[0] ?? Number.NaN;
      return { span: { bodyBytes: 1, startMs: 0, durationMs }, values: { speedMbps: 100 / durationMs } };
    },
    series: () => line("work"),
  }),
  probes: [
    fakeProbe("lag", {
      read(evidence) {
        const saved = lagFile.read(evidence);
        return saved && { values: { lagMs: saved.lagsMs[0] ?? { absent: "no lag" } }, warnings: ["slow"] };
      },
      series: (evidence) => (lagFile.read(evidence)?.lagsMs.length ? line("lag") : []),
    }),
  ],
});

function evidenceOf(work: string | undefined, lag: string | undefined): EvidenceBuffer {
  const evidence = new EvidenceBuffer();
  if (work !== undefined) evidence.add("work.json", work);
  if (lag !== undefined) evidence.add("lag.json", lag);
  return evidence;
}

const WORK = '{"timesMs":[4]}\n';
const LAG = '{"lagsMs":[7]}\n';
const stored: Measured = { metrics: { speedMbps: 1, lagMs: 2 }, absent: {}, warnings: ["slow"] };

describe("measuring from evidence", () => {
  it("keeps seven digits of a fraction and all of a count", () => {
    const { metrics } = measure(catalog, evidenceOf('{"timesMs":[3]}\n', '{"lagsMs":[10737418239]}\n'));
    expect(metrics).toEqual({ speedMbps: 33.33333, lagMs: 10737418239 });
  });

  it("replaces stored values and reasons, and repeats no warning", () => {
    const before = { metrics: { speedMbps: 1 }, absent: { lagMs: "unknown" }, warnings: ["slow"] };
    expect(measure(catalog, evidenceOf(WORK, LAG), before)).toEqual({
      metrics: { speedMbps: 25, lagMs: 7 },
      absent: {},
      warnings: ["slow"],
    });
  });

  it("withdraws a stored value that the evidence does not bear out", () => {
    const { metrics, absent } = measure(catalog, evidenceOf('{"timesMs":[0]}\n', '{"lagsMs":[]}\n'), stored);
    expect(metrics).toEqual({});
    expect(absent).toEqual({ speedMbps: "its evidence gives no finite value", lagMs: "no lag" });
  });

  it.each([
    ["missing", undefined],
    ["torn", '{"lagsMs":[7'],
    ["corrupt", "\0\0\0\0]}\n"],
    ["of another shape", "{}\n"],
  ])("keeps the stored values of a file that is %s, and draws the rest", (_, text) => {
    expect(measure(catalog, evidenceOf(text, LAG), stored)).toEqual(stored);
    expect(measure(catalog, evidenceOf(WORK, text), stored)).toEqual({
      ...stored,
      metrics: { speedMbps: 25, lagMs: 2 },
    });
    expect(seriesOf(catalog, evidenceOf(text, LAG))).toEqual([]);
    expect(seriesOf(catalog, evidenceOf(WORK, text))).toEqual(line("work"));
  });

  it("gives the reason where evidence is unreadable and nothing was stored", () => {
    const reason = expect.stringContaining("could not be read");
    expect(measure(catalog, evidenceOf(WORK, "{}\n")).absent).toEqual({ lagMs: reason });
    expect(measure(catalog, evidenceOf("{}\n", LAG)).absent).toEqual({ speedMbps: reason, lagMs: reason });
  });

  it("draws nothing over a transfer of unknown length", () => {
    expect(seriesOf(catalog, evidenceOf('{"timesMs":[]}\n', LAG))).toEqual([]);
  });
});
