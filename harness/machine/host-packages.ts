import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { MachineError } from "../errors.js";
import { isRoot } from "../lab/local/namespaces.js";
import type { Progress } from "../progress.js";
import { isInImage } from "../toolbox/image-layers.js";
import { baseLayer, isBuilt } from "../toolbox/layer.js";

export const CONTAINER_CURE =
  "With Docker or Podman, `npm start` and `quicgap container COMMAND` run in a container: see docs/containers.md.";

export function isOnPath(program: string): boolean {
  const file = process.platform === "win32" ? `${program}.exe` : program;
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, file)));
}

/** Debian 13 is signed with its own key and with Debian 12's. */
export function hasDebianKey(): boolean {
  const names = ["trixie", "bookworm"].flatMap((release) =>
    ["gpg", "pgp"].map((ending) => `${release}-automatic.${ending}`),
  );
  return names.some((name) => existsSync(`/usr/share/keyrings/debian-archive-${name}`));
}

/** Whether mmdebstrap has yet to make the base layer. The container image brings it along. */
export function needsBootstrap(): boolean {
  return !isBuilt(baseLayer) && !isInImage();
}

/** The Debian or Ubuntu packages that this machine lacks. All else comes from the toolbox. */
export function missingPackages(): string[] {
  const needs: Record<string, boolean> = {
    bubblewrap: isOnPath("bwrap"),
    "util-linux": ["unshare", "nsenter", "setpriv", "taskset"].every(isOnPath),
    mount: isOnPath("mount"),
    ...(!needsBootstrap()
      ? {}
      : {
          mmdebstrap: isOnPath("mmdebstrap"),
          "debian-archive-keyring": hasDebianKey(),
          "ca-certificates": existsSync("/etc/ssl/certs/ca-certificates.crt"),
          uidmap: isRoot() || isOnPath("newuidmap"),
        }),
  };
  return Object.keys(needs).filter((name) => !needs[name]);
}

export function installCommand(packages: readonly string[]): string {
  if (!isOnPath("apt-get"))
    return `Install these with your distribution's package manager: ${packages.join(" ")}`;
  const sudo = isRoot() ? "" : "sudo ";
  return `${sudo}apt-get update && ${sudo}apt-get install --yes ${packages.join(" ")}`;
}

/** What to put before a command to run it as root, if this user may. */
function wayToRoot(): string[] | undefined {
  if (isRoot()) return [];
  if (!isOnPath("sudo")) return undefined;
  if (spawnSync("sudo", ["--non-interactive", "true"], { stdio: "ignore" }).status === 0) return ["sudo"];
  const groups = execFileSync("id", ["--groups", "--name"], { encoding: "utf8" });
  return process.stdin.isTTY && /(^| )(sudo|admin|wheel)\s/.test(groups) ? ["sudo"] : undefined;
}

export function installMissingPackages(progress: Progress): void {
  const packages = missingPackages();
  if (packages.length === 0) return;
  const asRoot = isOnPath("apt-get") ? wayToRoot() : undefined;
  if (asRoot === undefined) {
    throw new MachineError(
      `this machine lacks ${packages.join(", ")}, and quicgap may not install ${packages.length > 1 ? "them" : "it"}`,
      "Run this, then start quicgap again:",
      installCommand(packages),
      ...(isOnPath("apt-get") ? [] : [CONTAINER_CURE]),
    );
  }
  progress.say(`installing ${packages.join(", ")}`);
  const apt = (...args: string[]): number | null => {
    const [program = "", ...rest] = [
      ...asRoot,
      "env",
      "DEBIAN_FRONTEND=noninteractive",
      "apt-get",
      "-qq",
      ...args,
    ];
    // Its output joins the progress on stderr; stdout is for results.
    return spawnSync(program, rest, { stdio: ["inherit", 2, 2] }).status;
  };
  // One broken third-party source fails an update, yet need not stop the installation.
  apt("update");
  if (apt("install", "--yes", "--no-install-recommends", ...packages) !== 0) {
    throw new MachineError(
      `apt-get could not install ${packages.join(", ")}`,
      "Mend what it says above, then run:",
      installCommand(packages),
    );
  }
}
