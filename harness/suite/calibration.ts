import { measureThroughput } from "../calibrate/calibrate.js";
import { planLink } from "../lab/link-plan.js";
import { openLocalLab } from "../lab/local/local-lab.js";
import { prepareMachine } from "../machine/prepare.js";
import type { Progress } from "../progress.js";
import type { Source } from "../scorecard/sample.js";
import { readCalibration, writeSuiteFile } from "./folder.js";
import type { CalibrationPlan, SuiteHeader } from "./suite.js";

/** What findings call it, as if it were a study. */
export const CALIBRATION = "calibration";

const TRANSPORTS = ["tcp", "udp"] as const;
const TEST_S = 2;
/** With iperf3's start and warm-up. */
const CALIBRATION_TEST_MS = 5000;

type Test = { readonly round: number; readonly transport: (typeof TRANSPORTS)[number] };

/** Of a suite's shards, the first calibrates. */
export function ownCalibration({
  calibrate,
  shard,
}: Pick<SuiteHeader, "calibrate" | "shard">): CalibrationPlan | undefined {
  return (shard?.index ?? 1) === 1 ? calibrate : undefined;
}

export function calibrationMs(plan: CalibrationPlan | undefined): number {
  return dueTests(plan, []).length * CALIBRATION_TEST_MS;
}

export function dueTests(
  plan: CalibrationPlan | undefined,
  done: readonly { round: number; transport: string }[],
): Test[] {
  return Array.from({ length: plan?.rounds ?? 0 }, (_, index) => index + 1)
    .flatMap((round) => TRANSPORTS.map((transport) => ({ round, transport })))
    .filter(
      (test) => !done.some(({ round, transport }) => round === test.round && transport === test.transport),
    );
}

/** Runs the tests that are left, and stores each as it ends. The machine is claimed. */
export async function finishCalibration(
  dir: string,
  calibration: CalibrationPlan,
  progress: Progress,
  stop: AbortSignal,
): Promise<void> {
  const done = readCalibration(dir);
  const due = dueTests(calibration, done);
  if (due.length === 0) return;
  await prepareMachine([], progress, stop);
  await using lab = await openLocalLab();
  const settings = { link: calibration.link, tuning: "fair" };
  await progress.step("iperf3", async (detail) => {
    for (const { round, transport } of due) {
      detail(`round ${round}: ${transport.toUpperCase()}`);
      const plan = planLink(settings, 0, round);
      const { mbps, warnings } = await measureThroughput(
        { lab, settings, plan, durationS: TEST_S, stop },
        transport,
      );
      done.push({ round, transport, goodputMbps: mbps, warnings: [...warnings] });
      writeSuiteFile(dir, "calibration", done);
    }
  });
}

export function calibrationSource(dir: string, { link }: CalibrationPlan): Source {
  const trials = readCalibration(dir).map(({ round, transport, goodputMbps, warnings }) => ({
    round,
    purpose: "measure",
    factors: { link, transport },
    status: "ok" as const,
    metrics: { goodputMbps },
    absent: {},
    warnings,
  }));
  return { name: CALIBRATION, study: CALIBRATION, trials };
}
