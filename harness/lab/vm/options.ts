import { InputError } from "../../errors.js";
import type { Ends } from "../../results/run.js";
import { quoted } from "../../study/quoted.js";
import { parseBytes, parseDurationMs } from "../../study/units.js";
import type { VenueFlag } from "../../trial/venue.js";

const USUAL_BOOT_LIMIT_MS = 120_000;
const LONGEST_BOOT_LIMIT_MS = 3_600_000;
const LEAST_MEMORY_BYTES = 4 * 2 ** 20;

export const PLACEHOLDERS = ["address", "gateway", "hostname", "protocol"] as const;
const PLACEHOLDER = /\{\{(.*?)\}\}/g;

export const VM_FLAGS: readonly VenueFlag[] = [
  {
    name: "vm-image",
    value: "file",
    isPath: true,
    help: "a kernel or a disk that is the server, in place of Linux",
  },
  { name: "vm-args", value: "text", help: "that kernel's command line" },
  { name: "vm-initrd", value: "file", isPath: true, help: "an initial RAM disk for that kernel" },
  { name: "vm-disk", value: "file", isPath: true, help: "a disk for that kernel" },
  { name: "vm-memory", value: "size", help: "the guest's memory; by default 1GiB more than the content" },
  { name: "vm-timeout", value: "time", help: "how long the guest may take to boot; by default 120s" },
];

export interface ImageOptions {
  readonly path: string;
  readonly commandLine?: string;
  readonly initrd?: string;
  readonly disk?: string;
}

export interface VmOptions {
  /** Absent for the toolbox's Linux. */
  readonly image?: ImageOptions;
  readonly memoryBytes?: number;
  readonly bootLimitMs: number;
}

function parsed(ends: Ends, flag: string, parse: (text: string) => number): number | undefined {
  const text = ends[flag];
  try {
    return text === undefined ? undefined : parse(text);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`--${flag}: ${error.message}`, ...error.hints) : error;
  }
}

function imageOf(ends: Ends): ImageOptions | undefined {
  const { "vm-image": path, "vm-args": commandLine, "vm-initrd": initrd, "vm-disk": disk } = ends;
  if (path === undefined) {
    const stray = ["vm-args", "vm-initrd", "vm-disk"].find((flag) => flag in ends);
    if (stray !== undefined) throw new InputError(`--${stray} needs --vm-image`);
    return undefined;
  }
  for (const [whole, name] of (commandLine ?? "").matchAll(PLACEHOLDER)) {
    if (PLACEHOLDERS.some((known) => known === name)) continue;
    const known = PLACEHOLDERS.map((each) => `{{${each}}}`).join(", ");
    throw new InputError(`--vm-args: quicgap has no value for ${quoted(whole)}`, `It fills in ${known}.`);
  }
  return { path, commandLine, initrd, disk };
}

export function vmOptionsOf(ends: Ends): VmOptions {
  const memoryBytes = parsed(ends, "vm-memory", parseBytes);
  if (memoryBytes !== undefined && memoryBytes < LEAST_MEMORY_BYTES)
    throw new InputError("--vm-memory: a guest needs at least 4MiB");
  const bootLimitMs = parsed(ends, "vm-timeout", parseDurationMs) ?? USUAL_BOOT_LIMIT_MS;
  if (bootLimitMs <= 0 || bootLimitMs > LONGEST_BOOT_LIMIT_MS)
    throw new InputError("--vm-timeout has to be more than 0s, and an hour at most");
  return { image: imageOf(ends), memoryBytes, bootLimitMs };
}

export function filledIn(commandLine: string, values: Readonly<Record<string, string>>): string {
  return commandLine.replace(PLACEHOLDER, (whole, name: string) => values[name] ?? whole);
}
