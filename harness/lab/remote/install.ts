import { basename, dirname } from "node:path";
import { createGzip } from "node:zlib";
import { MachineError } from "../../errors.js";
import { outputOf, type Process, spawnLocal } from "../../process.js";
import type { Progress } from "../../progress.js";
import { roughBytes } from "../../rough.js";
import { baseLayer, type Layer, layerPath } from "../../toolbox/layer.js";
import { unlessAborted } from "../../waiting.js";
import type { Place } from "./place.js";
import { scriptFailure, startScript } from "./shell.js";

/** As `uname -m` names them. */
export const MACHINE_TYPE = ({ x64: "x86_64", arm64: "aarch64" } as Record<string, string>)[process.arch];
const SPARE_BYTES = 200e6;

const SURVEY = `
echo
echo "system=$(uname -sm)"
if $as_root true 2>/dev/null; then echo root=yes; else exit 0; fi
mkdir -p "$layers" "$cache/quicgap-ends"
if $as_root test -w "$cache/quicgap-ends" 2>/dev/null; then echo writes=yes; fi
echo "cache=$cache"
echo "freeKib=$(df -Pk "$layers" | awk 'END { print $(NF - 2) }')"
echo "layers=$(ls "$layers" | tr '\\n' ' ')"
`;

/** A layer gets its name once all have come, so a broken copy is never taken for a whole one. */
const UNPACK = `
find "$layers" -maxdepth 1 -name 'arriving.*' -mmin +720 -exec rm -rf {} +
arriving=$(mktemp -d "$layers/arriving.XXXXXX")
trap 'rm -rf "$arriving"' EXIT
trap 'exit 1' HUP PIPE TERM
tar -xzf - -C "$arriving" --no-same-owner
sync -f "$arriving"
for layer in "$arriving"/*; do
  [ -e "$layers/\${layer##*/}" ] || mv "$layer" "$layers"
done
`;

async function finished(place: Place, doing: string, script: Process, stop: AbortSignal): Promise<string> {
  let output = "";
  script.stdout.setEncoding("utf8").on("data", (text: string) => {
    output += text;
  });
  const status = await unlessAborted(script.exited, stop);
  if (status !== 0) throw scriptFailure(place, doing, status, script.log());
  return output;
}

async function sizeOf(paths: readonly string[]): Promise<number> {
  const listing = await outputOf("du", spawnLocal(["du", "--summarize", "--total", "-k", ...paths]));
  return 1024 * Number(/^(\d+)\ttotal$/m.exec(listing)?.[1]);
}

/** In one archive, so that the files which layers share stay shared. */
async function copy(place: Place, names: readonly string[], stop: AbortSignal): Promise<void> {
  await using tar = spawnLocal(["tar", "-c", "-C", dirname(layerPath(baseLayer)), ...names]);
  await using unpacking = startScript(place, UNPACK);
  const gzip = createGzip({ level: 1 });
  tar.stdout.pipe(gzip).pipe(unpacking.stdin);
  try {
    await finished(place, "copying the toolbox", unpacking, stop);
  } finally {
    tar.stdout.unpipe(gzip);
  }
}

/** Checks that the host can be an end, and copies those of the layers that it lacks. */
export async function install(
  place: Place,
  layers: readonly Layer[],
  contentBytes: number,
  progress: Progress,
  stop: AbortSignal,
): Promise<void> {
  await using survey = startScript(place, SURVEY);
  survey.stdin.end();
  const lines = [...(await finished(place, "looking around", survey, stop)).matchAll(/^(\w+)=(.*)$/gm)];
  const found = new Map(lines.map(([, name, value]) => [name, value]));
  if (found.get("system") !== `Linux ${MACHINE_TYPE}`) {
    throw new MachineError(
      `${place.name} is ${found.get("system")}, and the toolbox is for Linux ${MACHINE_TYPE}`,
      "Run quicgap on a machine with the hosts' kind of CPU.",
    );
  }
  if (!found.has("root")) {
    throw new MachineError(
      `quicgap has no root on ${place.name}, which it needs for port 443 and TCP's settings`,
      "Log in as root, or allow your user sudo without a password.",
    );
  }
  if (!found.has("writes")) {
    throw new MachineError(
      `root cannot write to ${found.get("cache")} on ${place.name}, as happens on NFS`,
      "Set QUICGAP_HOME there to a folder on its own disk.",
    );
  }
  const present = found.get("layers")?.split(" ") ?? [];
  const missing = [...new Set(layers.map(layerPath))].filter((path) => !present.includes(basename(path)));
  const toolboxBytes = missing.length > 0 ? await sizeOf(missing) : 0;
  const [neededBytes, freeBytes] = [
    toolboxBytes + contentBytes + SPARE_BYTES,
    1024 * Number(found.get("freeKib")),
  ];
  if (neededBytes > freeBytes) {
    throw new MachineError(
      `${place.name} has ${roughBytes(freeBytes)} free in ${found.get("cache")}, and the study needs ${roughBytes(neededBytes)} there`,
      "Free some space, or set QUICGAP_HOME there to a folder on a larger disk.",
    );
  }
  if (missing.length === 0) return;
  await progress.step(`copying ${roughBytes(toolboxBytes)} of the toolbox to ${place.name}`, () =>
    copy(
      place,
      missing.map((path) => basename(path)),
      stop,
    ),
  );
}
