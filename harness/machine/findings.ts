import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { usableCores } from "../lab/cores.js";
import { isRoot } from "../lab/local/namespaces.js";
import { hostSysctl, LEAST_SOCKET_BUFFER_BYTES, UDP_BUFFER_LIMITS } from "../lab/tuning.js";
import { roughBytes } from "../rough.js";
import { cacheHome, freeDiskBytes, nearestExisting } from "../toolbox/cache.js";
import {
  CONTAINER_CURE,
  hasDebianKey,
  installCommand,
  isOnPath,
  missingPackages,
  needsBootstrap,
} from "./host-packages.js";

/** A problem stops every run; a warning lowers its fidelity or delays it. */
export type Finding =
  | { readonly level: "ok"; readonly text: string }
  | { readonly level: "warning" | "problem"; readonly text: string; readonly cure: string };

const LOW_DISK_BYTES = 4e9;

export function systemFinding(): Finding {
  if (process.platform === "linux") return { level: "ok", text: "Linux" };
  return {
    level: "problem",
    text: `the lab needs Linux, and this is ${process.platform}`,
    cure: `${CONTAINER_CURE} \`report\` and \`compare\` work here as it is.`,
  };
}

function packagesFinding(): Finding {
  const missing = missingPackages();
  if (missing.length === 0)
    return { level: "ok", text: "all that is needed outside the toolbox is installed" };
  const cure = installCommand(missing) + (isOnPath("apt-get") ? "" : `. ${CONTAINER_CURE}`);
  return { level: "problem", text: `not installed: ${missing.join(", ")}`, cure };
}

/** Inside a user namespace, root has no say over the folders of other users. */
function reachFinding(): Finding {
  const folder = nearestExisting(cacheHome());
  if (!isRoot() || spawnSync("unshare", ["--user", "--map-root-user", "test", "-x", folder]).status === 0) {
    return { level: "ok", text: "private namespaces can be made" };
  }
  return {
    level: "problem",
    text: `root's containers cannot reach a cache in another user's private folder, ${folder}`,
    cure: "Set QUICGAP_HOME to a folder of root's, such as /var/cache/quicgap.",
  };
}

function namespaceFinding(): Finding {
  const kinds = ["--net", "--mount", "--pid", "--fork", "--mount-proc"];
  const attempts = [["--user", "--map-root-user", ...kinds], ...(isRoot() ? [kinds] : [])];
  const refusal = attempts
    .map((flags) => spawnSync("unshare", [...flags, "true"], { encoding: "utf8" }))
    .find(({ status }) => status !== 0);
  if (refusal === undefined) return reachFinding();
  const switches = [
    ["kernel.apparmor_restrict_unprivileged_userns", "1", "0"],
    ["kernel.unprivileged_userns_clone", "0", "1"],
    ["user.max_user_namespaces", "0", "1024"],
  ] as const;
  const off = switches.find(([name, forbidding]) => hostSysctl(name) === forbidding);
  const otherwise = isRoot() ? "In a container, start it with --privileged." : "Run quicgap as root.";
  return {
    level: "problem",
    text: `private namespaces are refused: ${refusal.error?.message ?? refusal.stderr.trim()}`,
    cure: off ? `sudo sysctl -w ${off[0]}=${off[2]}` : otherwise,
  };
}

function bootstrapFindings(): Finding[] {
  if (!needsBootstrap()) return [];
  const findings: Finding[] = [];
  if (existsSync("/usr/share/keyrings/debian-archive-keyring.gpg") && !hasDebianKey()) {
    findings.push({
      level: "problem",
      text: "debian-archive-keyring is too old to verify Debian 13",
      cure: "Install version 2023.3 or later of that package, from a newer Ubuntu or Debian.",
    });
  }
  const user = isRoot() ? undefined : userInfo();
  const hasRange = (path: string): boolean =>
    existsSync(path) &&
    readFileSync(path, "utf8")
      .split("\n")
      .some((line) => line.startsWith(`${user?.username}:`));
  if (user && !(hasRange("/etc/subuid") && hasRange("/etc/subgid"))) {
    findings.push({
      level: "problem",
      text: "building the toolbox without root needs subordinate ids, and this user has none",
      cure: `sudo usermod --add-subuids 2000000-2065535 --add-subgids 2000000-2065535 ${user.username}`,
    });
  }
  return findings;
}

/** What has to hold before the toolbox is built or the lab is opened. */
export function prerequisiteFindings(): Finding[] {
  return [...bootstrapFindings(), packagesFinding(), ...(isOnPath("unshare") ? [namespaceFinding()] : [])];
}

/** What decides how far a result can be trusted. */
export function fidelityFindings(): Finding[] {
  const cores = usableCores().length;
  const freeBytes = freeDiskBytes(cacheHome());
  const udpLimitBytes = Math.min(
    ...Object.values(UDP_BUFFER_LIMITS).map((name) => Number(hostSysctl(name) ?? LEAST_SOCKET_BUFFER_BYTES)),
  );
  const check = (holds: boolean, text: string, cure: string): Finding =>
    holds ? { level: "ok", text } : { level: "warning", text, cure };
  return [
    check(
      isRoot(),
      `running ${isRoot() ? "as" : "without"} root`,
      "Run quicgap as root, so that the receiver pays for its kernel's work.",
    ),
    check(
      cores > 1,
      `${cores} physical core${cores > 1 ? "s" : ""}`,
      "Use a machine with two or more, so that the receiver has one of its own.",
    ),
    check(
      udpLimitBytes >= LEAST_SOCKET_BUFFER_BYTES,
      `UDP buffers of up to ${udpLimitBytes} bytes`,
      `sudo sysctl -w net.core.rmem_max=${LEAST_SOCKET_BUFFER_BYTES} net.core.wmem_max=${LEAST_SOCKET_BUFFER_BYTES}`,
    ),
    check(
      freeBytes > LOW_DISK_BYTES,
      `${roughBytes(freeBytes)} free for the cache in ${cacheHome()}`,
      "Run `quicgap clean`, or set QUICGAP_HOME to a folder on a larger disk.",
    ),
  ];
}
