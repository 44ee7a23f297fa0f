import { type Calibration, calibrate } from "../../harness/calibrate/calibration.js";
import { linkSchema } from "../../harness/calibrate/schema.js";
import { ExplainedError, InputError, MachineError, messageOf } from "../../harness/errors.js";
import { describeLink } from "../../harness/lab/disclose-link.js";
import { planLink } from "../../harness/lab/link-plan.js";
import { openLocalLab } from "../../harness/lab/local/local-lab.js";
import { claimMachine, prepareMachine } from "../../harness/machine/prepare.js";
import { traceRecords } from "../../harness/run/trace-copies.js";
import { studyFromFlags } from "../../harness/study/from-flags.js";
import { planStudy } from "../../harness/study/planning.js";
import { watchForInterruption } from "../interruption.js";
import { columns, printResult } from "../output.js";
import { userPath } from "../paths.js";
import { terminalProgress } from "../terminal-progress.js";
import { traceReadings } from "../trace-readings.js";
import { wholeSecondsOf } from "../whole-seconds.js";

export interface CalibrateFlags {
  readonly duration: string;
  readonly seed?: string;
  readonly json?: boolean;
}

const LONGEST_S = 3600;

function render(link: string, got: Calibration): string {
  const figure = (value: number): string => String(Number(value.toPrecision(4)));
  const row = (title: string, key: keyof Calibration["asked"], remark: string): string[] => [
    title,
    figure(got.asked[key]),
    figure(got[key]),
    remark,
  ];
  const share = (key: "tcpMbps" | "udpMbps"): string =>
    got.asked[key] > 0
      ? `${((100 * got[key]) / got.asked[key]).toFixed(1)}% of what the rate allows after headers`
      : "";
  const table = columns(
    [
      ["", "asked", "got"],
      row("TCP Mbit/s", "tcpMbps", share("tcpMbps")),
      row("UDP Mbit/s", "udpMbps", share("udpMbps")),
      row("idle RTT ms", "idleRttMs", `median; the 99th percentile is ${figure(got.idleRttP99Ms)}`),
      row("loss %", "lossPercent", `of ${got.lossPacketCount} packets`),
    ].map((cells) => [...cells, ""].slice(0, 4)),
  );
  const seconds = got.seconds?.map(({ askedMbps, tcpMbps, udpMbps }, index) => [
    String(index + 1),
    ...[askedMbps, tcpMbps, udpMbps].map((mbps) => mbps.toFixed(1)),
  ]);
  return [
    link,
    table,
    ...(seconds
      ? [
          "",
          `From ${got.traceOffsetS} s into the trace, in Mbit/s on the wire`,
          columns([["second", "asked", "TCP", "UDP"], ...seconds]),
        ]
      : []),
    ...got.warnings.map((warning) => `\nwarning: ${warning}`),
  ].join("\n");
}

export async function calibrateCommand(
  factors: Record<string, string>,
  flags: CalibrateFlags,
): Promise<void> {
  const durationS = wholeSecondsOf(flags.duration, 1, LONGEST_S);
  const study = studyFromFlags(linkSchema, {
    factors,
    set: [],
    options: { seed: flags.seed },
    folder: userPath("."),
  });
  const cells = planStudy(study, linkSchema);
  const [cell, another] = [...cells.cells, ...cells.unsupported.map(() => cells.cells[0])];
  if (cell === undefined || another !== undefined) {
    throw new InputError(
      "calibrate measures one link, and these flags name several",
      "Give one level of each flag, and one trace of a group.",
    );
  }
  for (const line of traceReadings(traceRecords(cells))) terminalProgress.say(line);
  const { settings } = cell;
  const plan = planLink(settings, study.seed, 1);

  const stop = watchForInterruption();
  using _machine = await claimMachine(terminalProgress, stop);
  await prepareMachine([], terminalProgress, stop);
  await using lab = await openLocalLab();
  for (const note of lab.fidelityNotes) terminalProgress.say(`reduced fidelity: ${note}`);
  const got = await calibrate({ lab, settings, plan, durationS, stop }, terminalProgress).catch((error) => {
    throw error instanceof ExplainedError
      ? error
      : new MachineError(`the link could not be measured: ${messageOf(error)}`);
  });
  const link = describeLink(plan.link);
  printResult(flags.json, { link, ...got }, () => render(link, got));
}
