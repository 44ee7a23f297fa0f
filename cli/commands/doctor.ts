import { EXIT, ExplainedError, messageOf } from "../../harness/errors.js";
import { planLink } from "../../harness/lab/link-plan.js";
import { openLocalLab } from "../../harness/lab/local/local-lab.js";
import {
  type Finding,
  fidelityFindings,
  prerequisiteFindings,
  systemFinding,
} from "../../harness/machine/findings.js";
import { claimMachine, LAB_LAYERS } from "../../harness/machine/prepare.js";
import { isBuilt } from "../../harness/toolbox/layer.js";
import { whyNoTun } from "../../harness/tunnel/device.js";
import { watchForInterruption } from "../interruption.js";
import { printResult } from "../output.js";
import type { JsonFlag } from "../program.js";
import { terminalProgress } from "../terminal-progress.js";
import { allLayers } from "../toolbox-layers.js";

function toolboxFinding(): Finding {
  const missing = allLayers().filter((layer) => !isBuilt(layer));
  if (missing.length === 0) return { level: "ok", text: "the toolbox is complete" };
  return {
    level: "warning",
    text: `toolbox layers not built yet: ${missing.map(({ name }) => name).join(", ")}`,
    cure: "A study builds those that it needs; `quicgap setup --all` builds them now.",
  };
}

function tunFinding(): Finding {
  const lack = whyNoTun();
  return lack ? { level: "warning", ...lack } : { level: "ok", text: "TUN devices can be made, for tunnels" };
}

async function labFindings(): Promise<Finding[]> {
  using _machine = await claimMachine(terminalProgress, watchForInterruption());
  try {
    await using lab = await openLocalLab();
    const settings = { link: "1gbit", rtt: "1ms", tuning: "fair" };
    await lab.configure(settings, planLink(settings, 0, 1));
    if (lab.fidelityNotes.length === 0) return [{ level: "ok", text: "the lab works at full fidelity" }];
    const cure =
      "Run quicgap as root, on two or more physical cores. A container needs the flags in docs/containers.md.";
    return [
      { level: "warning", text: `the lab works at reduced fidelity. ${lab.fidelityNotes.join(" ")}`, cure },
    ];
  } catch (error) {
    const text =
      error instanceof ExplainedError ? error.message : `the link could not be shaped: ${messageOf(error)}`;
    return [
      {
        level: "problem",
        text,
        cure: "sudo modprobe -a veth sch_tbf nfnetlink_queue xt_NFQUEUE nft_compat; if the toolbox is damaged, `quicgap clean`.",
      },
    ];
  }
}

async function examine(): Promise<Finding[]> {
  const system = systemFinding();
  if (system.level === "problem") return [system];
  const findings = [system, ...prerequisiteFindings(), ...fidelityFindings(), tunFinding(), toolboxFinding()];
  const canOpenLab = LAB_LAYERS.every(isBuilt) && findings.every(({ level }) => level !== "problem");
  return [...findings, ...(canOpenLab ? await labFindings() : [])];
}

export async function doctorCommand({ json }: JsonFlag): Promise<void> {
  const findings = await examine();
  const line = (finding: Finding): string =>
    `${finding.level.padEnd(8)} ${finding.text}${finding.level === "ok" ? "" : `\n         Cure: ${finding.cure}`}`;
  printResult(json, { findings }, () => findings.map(line).join("\n"));
  if (findings.some(({ level }) => level === "problem")) process.exitCode = EXIT.machineLacks;
}
