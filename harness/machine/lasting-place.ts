import { readFileSync, realpathSync } from "node:fs";
import { InputError } from "../errors.js";
import { quoted } from "../study/quoted.js";
import { nearestExisting } from "../toolbox/cache.js";
import { isInImage } from "../toolbox/image-layers.js";

/** Whether the path is in a folder that was mounted into the container. `mounts` is the text of `/proc/mounts`. */
export function isMountedIn(path: string, mounts: string): boolean {
  const holders = mounts.split("\n").flatMap((line) => {
    const [, escaped = "/"] = line.split(" ");
    const point = escaped.replace(/\\([0-7]{3})/g, (_, code: string) =>
      String.fromCharCode(parseInt(code, 8)),
    );
    return `${path}/`.startsWith(`${point}/`) ? [point] : [];
  });
  return holders.some((point) => !/^\/(dev|proc|sys)(\/|$)/.test(point));
}

/** Refuses to write results where they would vanish with the container. */
export function requireLastingPlace(path: string): void {
  if (!isInImage()) return;
  if (isMountedIn(realpathSync(nearestExisting(path)), readFileSync("/proc/mounts", "utf8"))) return;
  throw new InputError(
    `${quoted(path)} is inside the container, and would be lost with it`,
    'Name a place below the folder that you are in, which the container needs mounted: --volume "$PWD":/work',
  );
}
