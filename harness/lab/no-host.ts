import type { Host } from "./host.js";

/** For an end at which quicgap runs nothing. */
export function noHost(reason: string): Host {
  const refuse = (): never => {
    throw new Error(reason);
  };
  return {
    start: refuse,
    writeFile: refuse,
    makeFolder: refuse,
    readFile: refuse,
    listFolder: refuse,
    sizeOf: refuse,
    holdFile: refuse,
    readNetworkCounters: refuse,
    connect: refuse,
    recordCpu: refuse,
    settle: async () => true,
    reset: async () => {},
  };
}
