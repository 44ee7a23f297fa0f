import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect, createServer } from "node:net";

export type Transport = "tcp" | "udp";

const KNOCK_LIMIT_MS = 5000;
const RESEND_MS = 200;

/** Answers each knock that has the password with the address that it came from. It fails if the port is taken. */
export async function openDoor(
  transport: Transport,
  address: string,
  port: number,
  password: string,
): Promise<Disposable> {
  if (transport === "udp") {
    const socket = createSocket("udp4").on("message", (text, from) => {
      if (String(text) === password) socket.send(`${password} ${from.address}`, from.port, from.address);
    });
    await once(socket.bind(port, address), "listening");
    return { [Symbol.dispose]: () => void socket.close() };
  }
  const server = createServer((socket) =>
    socket.on("error", () => {}).end(`${password} ${socket.remoteAddress}`),
  );
  await once(server.listen(port, address), "listening");
  return { [Symbol.dispose]: () => void server.close() };
}

export interface Answer {
  /** This host's address, as the door saw it. */
  readonly seenAs: string;
  /** No less than the network's. */
  readonly rttMs: number;
}

export async function knock(
  transport: Transport,
  address: string,
  port: number,
  password: string,
): Promise<Answer> {
  const startMs = performance.now();
  const signal = AbortSignal.timeout(KNOCK_LIMIT_MS);
  const socket = transport === "udp" ? createSocket("udp4") : connect(port, address);
  const send = (): void => void ("send" in socket && socket.send(password, port, address));
  const resending = setInterval(send, RESEND_MS);
  send();
  try {
    const [answer] = await once(socket, transport === "udp" ? "message" : "data", { signal });
    const [said, seenAs = ""] = String(answer).split(" ");
    if (said !== password) throw new Error("another program answered");
    // Over TCP the answer comes a round trip after the handshake.
    return { seenAs, rttMs: (performance.now() - startMs) / (transport === "udp" ? 1 : 2) };
  } catch (error) {
    throw signal.aborted ? new Error(`no answer in ${KNOCK_LIMIT_MS / 1000} s`) : error;
  } finally {
    clearInterval(resending);
    if ("send" in socket) socket.close();
    else socket.destroy();
  }
}
