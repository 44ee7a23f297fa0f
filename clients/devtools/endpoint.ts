import { get } from "node:http";
import { json } from "node:stream/consumers";
import { codeOf, InputError, MachineError, messageOf } from "../../harness/errors.js";
import { quoted } from "../../harness/study/quoted.js";

export const SCHEME = "devtools://";
export const ANSWER_LIMIT_MS = 20_000;
/** Chrome refuses a request that names any other host but an address. */
export const ACCEPTED_HOST = { Host: "localhost" };

const CAUSES: Readonly<Record<string, string>> = {
  ECONNREFUSED: "nothing listens there",
  ECONNRESET: "the connection was closed, as a forwarded port does when no browser is behind it",
  ENOTFOUND: "there is no such host",
  ABORT_ERR: `it did not answer in ${ANSWER_LIMIT_MS / 1000} s`,
};

export interface Endpoint {
  /** For messages: "devtools://localhost:9222". */
  readonly name: string;
  /** An IPv6 address is in brackets. */
  readonly host: string;
  readonly port: number;
}

export function parseEndpoint(text: string): Endpoint {
  const [, host = "", digits] = /^devtools:\/\/(\w[\w.-]*|\[[\da-f:.]+\]):(\d{1,5})\/?$/i.exec(text) ?? [];
  const port = Number(digits);
  if (!(port >= 1 && port <= 65535 && URL.canParse(`http://${host}`)))
    throw new InputError(`${quoted(text)} is not ${SCHEME}HOST:PORT`, `An example: ${SCHEME}localhost:9222`);
  return { name: `${SCHEME}${host}:${port}`, host, port };
}

function versionAt({ host, port }: Endpoint, stop: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const signal = AbortSignal.any([stop, AbortSignal.timeout(ANSWER_LIMIT_MS)]);
    get(`http://${host}:${port}/json/version`, { headers: ACCEPTED_HOST, agent: false, signal }, (response) =>
      resolve(json(response).catch(() => undefined)),
    ).on("error", reject);
  });
}

/** Only the path is taken from the answer: behind a forwarded port, a browser does not know its own address. */
export async function socketUrlOf(endpoint: Endpoint, stop: AbortSignal): Promise<string> {
  const failure = (cause: string): MachineError =>
    new MachineError(`no browser can be reached at ${endpoint.name}: ${cause}`);
  const version = await versionAt(endpoint, stop).catch((error) => {
    stop.throwIfAborted();
    throw failure(CAUSES[codeOf(error) ?? ""] ?? messageOf(error));
  });
  const stated = String(Reflect.get(Object(version), "webSocketDebuggerUrl"));
  const [path] = /\/devtools\/browser(\/[\w-]+)?$/.exec(stated) ?? [];
  if (path === undefined) throw failure("what answers there is no DevTools endpoint");
  return `ws://${endpoint.host}:${endpoint.port}${path}`;
}
