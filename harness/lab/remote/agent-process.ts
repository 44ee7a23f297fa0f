import { createHash } from "node:crypto";
import { basename } from "node:path";
import { MachineError } from "../../errors.js";
import { packagePath } from "../../package-root.js";
import { lastWordsOf } from "../../process.js";
import { TOOLBOX_PATH } from "../../toolbox/container.js";
import { layerPath } from "../../toolbox/layer.js";
import { within } from "../../waiting.js";
import type { End } from "../cpu-limit.js";
import type { Agent, Reports } from "./agent/agent.js";
import { agentLayer } from "./agent-layer.js";
import { Channel, SILENCE_LIMIT_MS } from "./channel.js";
import { MACHINE_TYPE } from "./install.js";
import type { Place } from "./place.js";
import { startScript } from "./shell.js";

const LEAVE_LIMIT_MS = 30_000;

export interface AgentProcess extends AsyncDisposable {
  readonly channel: Channel<Agent>;
}

async function agentCode(): Promise<string> {
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    entryPoints: [packagePath("harness", "lab", "remote", "agent", "main.ts")],
    bundle: true,
    write: false,
    minify: true,
    format: "esm",
    platform: "node",
    target: "node20",
  });
  return outputFiles.map(({ text }) => text).join("");
}

/**
 * The layer's own loader starts the layer's own bubblewrap, so the host needs neither that nor Node. The agent
 * restores the host when it ends. Its second start is for when it was killed.
 */
function scriptFor(code: string, end: End): string {
  const file = `quicgap-ends/agent-${createHash("sha256").update(code).digest("hex").slice(0, 12)}.mjs`;
  return `
cat >"$cache/${file}.$$" <<'END OF THE AGENT'
${code}
END OF THE AGENT
mv -f "$cache/${file}.$$" "$cache/${file}"
layer=$layers/${basename(layerPath(agentLayer))}
libraries=$layer/usr/lib/${MACHINE_TYPE}-linux-gnu
$as_root "$libraries"/ld-linux-*.so.? --library-path "$libraries" "$layer/usr/bin/bwrap" \\
  --ro-bind "$layer" / --dev-bind /dev /dev --bind /proc /proc --bind /sys /sys --bind /run /run --tmpfs /tmp \\
  --tmpfs /mnt --bind "$layers" /mnt/quicgap-layers --bind "$cache/quicgap-ends" /mnt/quicgap-ends \\
  --cap-add ALL --chdir / --clearenv --setenv PATH ${TOOLBOX_PATH} --setenv QUICGAP_HOME /mnt \\
  --setenv SSH_CONNECTION "\${SSH_CONNECTION:-}" \\
  sh -c 'trap : HUP INT TERM; node "$0" || node "$0" ${end}' /mnt/${file}
`;
}

/** The host has the agent's layer. */
export async function startAgent(place: Place, end: End, reports: Reports): Promise<AgentProcess> {
  const started = startScript(place, scriptFor(await agentCode(), end));
  const restores = `It puts its settings back by itself, within ${SILENCE_LIMIT_MS / 1000} s.`;
  let isSilent = false;
  const channel = new Channel<Agent>(started.stdout, started.stdin, reports, async (cause) => {
    isSilent ||= cause === "silence";
    if (!isSilent) await within(started.exited, 2000, "").catch(() => {});
    const why = isSilent
      ? `it has been silent for ${SILENCE_LIMIT_MS / 1000} s`
      : lastWordsOf(started.log()) || "it was closed";
    return new MachineError(`the connection to ${place.name} is lost: ${why}`, restores);
  });
  return {
    channel,
    async [Symbol.asyncDispose]() {
      started.stdin.end();
      if (!isSilent) await within(started.exited, LEAVE_LIMIT_MS, "").catch(() => {});
      await started[Symbol.asyncDispose]();
    },
  };
}
