import { connect, createServer, type Server, type Socket } from "node:net";
import { codeOf } from "../errors.js";
import { unlessAborted } from "../waiting.js";

// An abstract socket has no file to go stale or to belong to another user, and dies with its process.
// Its name has the full length, because some versions of Node pad a shorter one and others do not.
const MACHINE_LOCK = "\0quicgap-lab".padEnd(108, "-");

function listen(name: string): Promise<Server | undefined> {
  return new Promise((resolve, reject) => {
    const server = createServer();
    server.once("error", (error) => (codeOf(error) === "EADDRINUSE" ? resolve(undefined) : reject(error)));
    server.listen(name, () => resolve(server));
  });
}

async function released(name: string, signal: AbortSignal): Promise<void> {
  const socket = connect(name).on("error", () => {});
  try {
    await unlessAborted(new Promise((resolve) => socket.on("close", resolve)), signal);
  } finally {
    socket.destroy();
  }
}

/** Two runs at once would measure each other. Waits its turn, calling `onWait` once if it has to. */
export async function lockMachine(
  onWait: () => void,
  signal: AbortSignal,
  name = MACHINE_LOCK,
): Promise<Disposable> {
  let server = await listen(name);
  if (server === undefined) onWait();
  while (server === undefined) {
    await released(name, signal);
    server = await listen(name);
  }
  const held = server;
  const waiting: Socket[] = [];
  held.on("connection", (socket) => waiting.push(socket.on("error", () => {})));
  return {
    [Symbol.dispose](): void {
      held.close();
      for (const socket of waiting) socket.destroy();
    },
  };
}
