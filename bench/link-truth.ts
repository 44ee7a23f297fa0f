import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  askedMbpsBySecond,
  measureIdleRtts,
  measureLoss,
  measureThroughput,
} from "../harness/calibrate/calibrate.js";
import { quantileOf } from "../harness/calibrate/calibration.js";
import { packagePath } from "../harness/package-root.js";
import { readRun } from "../harness/results/folder.js";
import { parseRateBps } from "../harness/study/units.js";
import { libraryPath } from "../harness/traces/library.js";
import { type Benchmark, type Figure, QUICGAP, timed } from "./figure.js";
import { inLab } from "./lab-session.js";

const REAL_TRACE = "lumos5g/5G/5g_trace_25_walking";
/** Enough for a 99th percentile to rest on twenty of them. */
const TAIL_PING_COUNT = 2000;
const TRACE_SECONDS = 120;

export const linkDelay: Benchmark = () =>
  inLab(async (linkFor) => {
    const own = quantileOf(await measureIdleRtts(linkFor({}, 1)), 0.5);
    const figures: Figure[] = [];
    for (const rttMs of [2, 20]) {
      const rtts = await measureIdleRtts(linkFor({ rtt: `${rttMs}ms` }, 1), TAIL_PING_COUNT);
      const [medianMs = 0, p99Ms = 0] = [0.5, 0.99].map(
        (fraction) => quantileOf(rtts, fraction) - own - rttMs,
      );
      figures.push({
        what: `added delay beyond ${rttMs} ms, median and 99th percentile of ${rtts.length}`,
        measured: `${medianMs.toFixed(2)}, ${p99Ms.toFixed(2)} ms`,
        goal: "within 0.3, 1 ms",
        met: Math.abs(medianMs) <= 0.3 && Math.abs(p99Ms) <= 1,
      });
    }
    for (const percent of [0.1, 1]) {
      const { lost, sent } = await measureLoss(linkFor({ rtt: "20ms", loss: `${percent}%` }, 6));
      const halfWidth = 1.96 * Math.sqrt((percent * (100 - percent)) / sent);
      figures.push({
        what: `loss of ${sent} packets`,
        measured: `${((100 * lost) / sent).toFixed(3)}%`,
        goal: `${percent} ± ${halfWidth.toFixed(3)}%`,
        met: Math.abs((100 * lost) / sent - percent) <= halfWidth,
      });
    }
    return figures;
  });

/** With no delay, which would hide a burst behind slow start. */
export const linkBurst: Benchmark = async (folder) => {
  const links = ["1mbit", "10mbit", "100mbit", "1gbit"];
  await timed([
    process.execPath,
    QUICGAP,
    "download",
    "--size",
    "100kB",
    "--link",
    links.join(),
    "--rounds",
    "3",
    "--out",
    folder,
  ]);
  const { trials } = readRun(folder);
  return links.map((link) => {
    const msPerByte = 8000 / parseRateBps(link);
    const earlyMs = trials
      .filter(({ factors }) => factors.link === link)
      // From the request on, against full frames with the smallest headers there are: IP and UDP.
      .map(
        ({ metrics: { durationMs = Number.NaN, handshakeMs = Number.NaN } }) =>
          100e3 * (1514 / 1472) * msPerByte - (durationMs - handshakeMs),
      );
    const [mostMs, allowedMs] = [Math.max(...earlyMs), Math.max(4, 2 * 1514 * msPerByte)];
    return {
      what: `100 kB at ${link}, the earliest of ${earlyMs.length} against the rate`,
      measured: `${Math.abs(mostMs).toFixed(1)} ms ${mostMs > 0 ? "sooner" : "later"}`,
      goal: `at most ${allowedMs.toFixed(0)} ms sooner`,
      met: mostMs <= allowedMs,
    };
  });
};

export const linkTrace: Benchmark = async () => {
  const what = `seconds of ${REAL_TRACE} delivered within 3%, of its first ${TRACE_SECONDS}`;
  const link = [libraryPath(REAL_TRACE) ?? "", join(packagePath(), "..", "shared", "data", REAL_TRACE)].find(
    existsSync,
  );
  if (link === undefined)
    return [{ what, measured: "run `quicgap trace fetch lumos5g` first", goal: "95%", met: false }];
  return inLab(async (linkFor) => {
    const calibrating = linkFor({ link, rtt: "20ms", "trace-offset": "0s" }, TRACE_SECONDS);
    const { wireMbpsBySecond } = await measureThroughput(calibrating, "udp");
    // In an outage, 3% is nothing; the packet that each change of rate lets through is allowed for.
    const isClose = (asked: number, second: number): boolean =>
      Math.abs((wireMbpsBySecond[second] ?? 0) - asked) <= Math.max(0.03 * asked, 0.013);
    const percent =
      (100 * askedMbpsBySecond(calibrating.plan, TRACE_SECONDS).filter(isClose).length) / TRACE_SECONDS;
    return [{ what, measured: `${percent.toFixed(1)}%`, goal: "at least 95%", met: percent >= 95 }];
  });
};
