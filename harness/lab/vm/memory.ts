import { readdirSync, statSync } from "node:fs";
import { totalmem } from "node:os";
import { join } from "node:path";
import { roughBytes } from "../../rough.js";
import { sum } from "../../trial/reading.js";

const USUAL_OWN_BYTES = 2 ** 30;
/** The kernel, the toolbox's programs and the sockets need about this much beside the content. */
const LEAST_OWN_BYTES = 256 * 2 ** 20;

export function folderBytes(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) =>
    statSync(join(folder, name)),
  );
  return sum(files.map((file) => (file.isFile() ? file.size : 0)));
}

export function guestMemoryBytes(contentBytes: number, machineBytes = totalmem()): number {
  return Math.min(USUAL_OWN_BYTES + contentBytes, machineBytes / 2);
}

export function memoryNotes(contentBytes: number, memoryBytes: number): string[] {
  if (contentBytes + LEAST_OWN_BYTES <= memoryBytes) return [];
  return [
    `The guest's ${roughBytes(memoryBytes)} may not hold the content's ${roughBytes(contentBytes)}, so reading the shared folder may have set the pace. Raise --vm-memory.`,
  ];
}

/** For a Linux guest that did not boot: a kernel without room ends before it can say so. */
export function memoryHints(memoryBytes: number, machineBytes = totalmem()): string[] {
  if (memoryBytes < LEAST_OWN_BYTES)
    return [
      `It had ${roughBytes(memoryBytes)}, and needs about ${roughBytes(LEAST_OWN_BYTES)}. Raise --vm-memory.`,
    ];
  if (memoryBytes > machineBytes)
    return [
      `It was to have ${roughBytes(memoryBytes)}, and this machine has ${roughBytes(machineBytes)}. Lower --vm-memory.`,
    ];
  return [];
}
