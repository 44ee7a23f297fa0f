import type { Host } from "../lab/host.js";
import { describeExit } from "../process.js";
import { baseLayer } from "../toolbox/layer.js";

/** Each call hands on the lines that a file has gained, one by one, since no string may hold them all. */
export function logFollower(
  host: Host,
  path: string,
  onLine: (line: string) => void,
  encoding: BufferEncoding = "utf8",
): () => Promise<void> {
  let readBytes = 0;
  return async () => {
    if (((await host.sizeOf(path)) ?? readBytes) === readBytes) return;
    const argv = ["tail", "--bytes", `+${readBytes + 1}`, path];
    const tail = host.start({ name: "tail", account: "harness", layer: baseLayer, argv });
    // What is left at the end is a line that is still being written, and is read again next time.
    let rest = "";
    for await (const piece of tail.stdout.setEncoding(encoding)) {
      const lines = (rest + piece).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) {
        readBytes += Buffer.byteLength(line, encoding) + 1;
        onLine(line);
      }
    }
    const status = await tail.exited;
    if (status !== 0) throw new Error(describeExit("tail", status, tail.log()));
  };
}
