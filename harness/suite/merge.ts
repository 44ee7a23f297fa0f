import { createHash } from "node:crypto";
import { type Facts, requireAgreement } from "../shards/differences.js";
import { readCalibration, readSuiteHeader, writeSuiteFile } from "./folder.js";
import type { SuiteHeader } from "./suite.js";

function factsOf({ studies, calibrate, findings }: SuiteHeader): Facts {
  const hash = findings && createHash("sha256").update(JSON.stringify(findings)).digest("hex");
  return new Map([
    ["studies", studies.map(({ name, study }) => (name === study ? name : `${name} (${study})`)).join(", ")],
    ["calibration", calibrate ? `${calibrate.link}, ${calibrate.rounds} rounds` : ""],
    ["findings", hash ? `SHA-256 ${hash}` : ""],
  ]);
}

/** The header for a merge of these suites. Their runs are checked apart. */
export function commonHeader(sources: readonly { dir: string; name: string }[]): SuiteHeader {
  const suites = sources.map(({ dir, name }) => ({ name, header: readSuiteHeader(dir) }));
  requireAgreement(
    suites.map(({ name, header }) => ({ name, facts: factsOf(header) })),
    "are shards of different suites",
    "Give every shard the same flags and files.",
  );
  const [earliest] = suites
    .map(({ header }) => header)
    .sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  return { ...(earliest as SuiteHeader), shard: undefined };
}

/** Once its runs are there. The calibration is one source's, the fullest. */
export function writeMergedSuite(dir: string, header: SuiteHeader, sources: readonly string[]): void {
  const [tests = []] = sources.map(readCalibration).sort((a, b) => b.length - a.length);
  if (tests.length > 0) writeSuiteFile(dir, "calibration", tests);
  writeSuiteFile(dir, "header", header);
}
