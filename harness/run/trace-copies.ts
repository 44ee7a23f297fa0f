import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../errors.js";
import { isTraceLink, TRACE_KEY, traceOfCell } from "../lab/link-factor.js";
import type { RunHeader } from "../results/run.js";
import type { Plan } from "../study/plan.js";
import type { Study } from "../study/study.js";
import { parseCopyPath } from "../traces/copy-path.js";
import { durationS, meanMbps } from "../traces/describe.js";
import { readTraceBytes } from "../traces/read.js";
import { recordKey, type TraceRecord } from "../traces/record.js";
import { storedFile, storedTrace, storeTrace, traceFileOf } from "../traces/store.js";
import { isSyntheticFile } from "../traces/synth/generate.js";

/** One record for each trace that the plan replays. */
export function traceRecords(plan: Plan): TraceRecord[] {
  const cells = plan.cells.filter(({ settings }) => isTraceLink(settings));
  return [...new Map(cells.map((cell) => [recordKey(traceOfCell(cell)), cell])).values()].map((cell) => {
    const { link, path, options } = traceOfCell(cell);
    const file = storedFile(path);
    const trace = storedTrace(path, options);
    return {
      link,
      ...(cell.memberKey === TRACE_KEY && { trace: cell.factors[TRACE_KEY] ?? "" }),
      path,
      sha256: file.sha256,
      synthetic: isSyntheticFile(file.bytes),
      options,
      format: trace.format,
      reading: trace.reading,
      durationS: durationS(trace),
      meanMbps: meanMbps(trace),
    };
  });
}

/** Within the run's folder. Unsupported cells' traces too, since `study.yaml` names them. */
export function tracePaths(study: Study): string[] {
  return Object.values(study.factors)
    .flat()
    .flatMap((level) =>
      typeof level === "string"
        ? []
        : (level.members?.files.map((file) => file.level) ?? level.sets.link ?? []),
    )
    .filter((path) => parseCopyPath(path) !== undefined);
}

export function traceCopies(study: Study): Map<string, Uint8Array> {
  return new Map(tracePaths(study).map((path) => [path, storedFile(path).bytes]));
}

/** Makes a run's copies the source of its traces. Each is read, and checked, when it is first needed. */
export function openTraceCopies(runDir: string, { traces = [] }: RunHeader): void {
  for (const { path, sha256 } of traces) {
    storeTrace(path, () => {
      const copy = join(runDir, path);
      const file = existsSync(copy) ? traceFileOf(readTraceBytes(copy), copy) : undefined;
      if (file?.sha256 === sha256) return file;
      throw new InputError(
        `the run's copy of a trace ${file ? "has changed" : "is missing"}: ${copy}`,
        `Put the original there; its SHA-256 is ${sha256}. \`quicgap report\` works without it.`,
      );
    });
  }
}
