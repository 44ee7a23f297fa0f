import { SCRATCH } from "../lab/host.js";

export const KEY_LOG_PATH = `${SCRATCH}/capture.keys`;

/** Makes the client of a capture trial write down its TLS secrets. curl and the browsers all heed it. */
export function keyLogEnvironment(purpose: string): Record<string, string> {
  return purpose === "capture" ? { SSLKEYLOGFILE: KEY_LOG_PATH } : {};
}
