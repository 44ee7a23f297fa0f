import { outputOf } from "../process.js";
import { baseLayer } from "../toolbox/layer.js";
import type { TrialContext } from "./plugin.js";

/** Well within what a command line may hold. */
const MOST_PATHS = 400;

/** Reads files into the sender's page cache, from which other cells' files may have pushed them. */
export async function warmFiles(
  trial: TrialContext,
  folder: string,
  paths: readonly string[],
): Promise<void> {
  const mounts = { "/content": folder };
  for (let first = 0; first < paths.length; first += MOST_PATHS) {
    const argv = [
      "quicgap-warm",
      ...paths.slice(first, first + MOST_PATHS).map((path) => `/content/${path}`),
    ];
    await outputOf(
      "quicgap-warm",
      trial.sender.start({ name: "warm", account: "harness", layer: baseLayer, argv, mounts }),
    );
  }
}
