/** @typedef {{ loaded: true } | { answer: string } | { problem: string }} HostMessage */

/** Starts each line of module-host.js, since a library can still write straight to descriptor 1. */
export const HOST_MARK = "quicgap-module-host ";

/**
 * @param {string} line
 * @returns {HostMessage | undefined}
 */
export function hostMessageIn(line) {
  return line.startsWith(HOST_MARK) ? JSON.parse(line.slice(HOST_MARK.length)) : undefined;
}
