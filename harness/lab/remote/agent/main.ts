// The part of quicgap that runs on a real host, as root. It is bundled and sent there for each run.
import { messageOf } from "../../../errors.js";
import { ENDS } from "../../cpu-limit.js";
import { Channel } from "../channel.js";
import { Agent, type Reports } from "./agent.js";
import { restoreAfterDeath } from "./undo-log.js";

async function serve(): Promise<void> {
  const agent = new Agent(() => channel);
  const channel: Channel<Reports> = new Channel(
    process.stdin,
    process.stdout,
    agent,
    (cause) => new Error(cause),
  );
  const signalled = new Promise((resolve) => {
    for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.on(signal, resolve);
  });
  await Promise.race([channel.closed, signalled]);
  await agent.close();
}

const endToRestore = ENDS.find((end) => end === process.argv[2]);
process.stderr.on("error", () => {});
(endToRestore ? restoreAfterDeath(endToRestore) : serve()).then(
  () => process.exit(0),
  (error) => {
    process.stderr.write(`${messageOf(error)}\n`);
    process.exit(1);
  },
);
