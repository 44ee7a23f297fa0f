import { basename, dirname } from "node:path";
import { terminalProgress } from "../cli/terminal-progress.js";
import { captureLayer } from "../harness/capture/layers.js";
import { claimMachine, prepareMachine } from "../harness/machine/prepare.js";
import { outputOf, spawnLocal } from "../harness/process.js";
import { enterLayer } from "../harness/toolbox/container.js";
import { baseLayer, type Layer } from "../harness/toolbox/layer.js";

/** For checking quicgap's own reader against. No study needs it. */
const tsharkLayer: Layer = { name: "tshark", title: "tshark", parent: baseLayer, diskBytes: 300e6 };

export async function buildBothReaders(): Promise<void> {
  const { signal: stop } = new AbortController();
  using _machine = await claimMachine(terminalProgress, stop);
  await prepareMachine([captureLayer, tsharkLayer], terminalProgress, stop);
}

/** Runs one of Wireshark's programs in a folder, and gives what it prints. */
export function wireshark(folder: string, argv: readonly string[]): Promise<string> {
  const mounts = ["--bind", folder, "/content", "--chdir", "/content"];
  return outputOf(argv[0] ?? "", spawnLocal(enterLayer({ layer: tsharkLayer, argv }, mounts)));
}

/** A field may occur any number of times in a record. */
export type Fields<Name extends string> = Readonly<Record<Name, readonly number[]>>;

/** The numeric fields of each record that passes the filter. The key log is `capture.keys`, beside the file. */
export async function tsharkFields<Name extends string>(
  path: string,
  filter: string,
  fields: Readonly<Record<Name, string>>,
): Promise<Fields<Name>[]> {
  const names = Object.keys(fields) as Name[];
  const output = await wireshark(dirname(path), [
    ...["tshark", "-n", "-r", basename(path), "-o", "tls.keylog_file:capture.keys", "-Y", filter],
    // Nothing is asked about what the transports carry, so tshark is spared that work.
    ...["--disable-protocol", "http3", "--disable-protocol", "http2"],
    ...["-o", "tcp.desegment_tcp_streams:FALSE", "-T", "fields"],
    ...names.flatMap((name) => ["-e", fields[name]]),
  ]);
  const numberOf = (word: string): number => Number({ True: 1, False: 0 }[word] ?? word);
  return output
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const cells = line.split("\t").map((cell) => cell.split(",").filter(Boolean).map(numberOf));
      return Object.fromEntries(
        names.map((name, index) => [name, cells[index] ?? []]),
      ) as unknown as Fields<Name>;
    });
}
