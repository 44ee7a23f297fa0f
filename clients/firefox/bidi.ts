import type { Duplex } from "node:stream";
import type { ConnectionTransport } from "puppeteer-core";
import { type Deferred, deferred } from "../../harness/deferred.js";

/** Far above the ids that Puppeteer gives its commands. */
const FIRST_OWN_ID = 1e9;

interface Reply {
  readonly id?: number;
  readonly type: string;
  readonly message?: string;
  readonly result?: unknown;
}

/** One WebDriver BiDi session, shared by Puppeteer and by the commands that Puppeteer lacks. */
export interface BidiSession {
  readonly transport: ConnectionTransport;
  send<T>(method: string, params: object): Promise<T>;
}

export async function openBidi(socket: Duplex, port: number): Promise<BidiSession> {
  const { WebSocket } = await import("ws");
  const webSocket = new WebSocket(`ws://127.0.0.1:${port}/session`, {
    createConnection: (() => socket) as never,
    perMessageDeflate: false,
  });
  await new Promise((resolve, reject) => webSocket.on("open", resolve).on("error", reject));

  const pending = new Map<number | undefined, Deferred<unknown>>();
  const transport: ConnectionTransport = {
    send: (message) => webSocket.send(message),
    close: () => webSocket.close(),
  };
  webSocket.on("message", (data) => {
    const reply = JSON.parse(data.toString()) as Reply;
    const own = pending.get(reply.id);
    if (own === undefined) transport.onmessage?.(data.toString());
    else if (reply.type === "error") own.reject(new Error(`firefox refused a command: ${reply.message}`));
    else own.resolve(reply.result);
  });
  webSocket.on("close", () => transport.onclose?.());

  return {
    transport,
    send<T>(method: string, params: object): Promise<T> {
      const id = FIRST_OWN_ID + pending.size;
      const reply = deferred<unknown>();
      pending.set(id, reply);
      webSocket.send(JSON.stringify({ id, method, params }));
      return reply.promise as Promise<T>;
    },
  };
}
