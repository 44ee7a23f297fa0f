import { InputError } from "../errors.js";
import { packagePath } from "../package-root.js";
import { quoted } from "../study/quoted.js";
import type { HostNetwork } from "../toolbox/host-network.js";
import type { Engine } from "./engine.js";

export const IMAGE_TAG = "quicgap";

/** Copies of this machine's network settings, by the names that docker/image-step.sh knows. */
export type SettingFiles = Readonly<Partial<Record<"apt" | "ca" | "cargo" | "npm", string>>>;

export interface Inherited {
  readonly network: HostNetwork;
  readonly files: SettingFiles;
}

/** Those that docs/containers.md explains. */
export const LAB_FLAGS = ["--privileged", "--pid=host", "--network=host", "--cgroupns=host"] as const;

const MOUNTED_AT = {
  apt: "/etc/apt/apt.conf.d/90quicgap-host",
  ca: "/run/quicgap-ca.crt",
  cargo: "/root/.cargo/config.toml",
} as const;

/** A colon after a drive's letter is the only one that `--volume` takes for part of a path. */
function volume(from: string, to: string): string[] {
  if (from.replace(/^[a-z]:/i, "").includes(":"))
    throw new InputError(`an engine cannot mount ${quoted(from)}, which has a colon in it`);
  return ["--volume", `${from}:${to}`];
}

export function buildCommand(engine: Engine, { network, files }: Inherited, env = process.env): string[] {
  const values = {
    BASE: env.QUICGAP_BASE_IMAGE,
    COMPILED: env.QUICGAP_IMAGE_COMPILED,
    QUICGAP_DEBIAN_MIRROR: network.mirror,
    QUICGAP_DEBIAN_SECURITY_MIRROR: network.securityMirror,
  };
  const proxies = Object.keys(network.env).filter((name) => /_proxy$/i.test(name));
  return [
    // A proxy or a resolver may listen on this machine's loopback.
    ...[engine, "build", "--network=host", ...(engine === "podman" ? ["--jobs=2"] : [])],
    ...Object.entries(values).flatMap(([name, value]) => (value ? ["--build-arg", `${name}=${value}`] : [])),
    // By name alone, since a value may hold a password and a command line is public.
    ...proxies.flatMap((name) => ["--build-arg", name]),
    ...Object.entries(files).flatMap(([id, path]) => ["--secret", `id=${id},src=${path}`]),
    ...["--tag", IMAGE_TAG, "--file", packagePath("docker", "Dockerfile"), packagePath()],
  ];
}

export interface Visit {
  readonly image: string;
  readonly folder: string;
  readonly isTerminal: boolean;
  readonly words: readonly string[];
}

export function runCommand(engine: Engine, { network, files }: Inherited, visit: Visit): string[] {
  const settings = (["apt", "ca", "cargo"] as const).flatMap((id) =>
    files[id] ? volume(files[id], `${MOUNTED_AT[id]}:ro`) : [],
  );
  const variables = [
    ...Object.keys(network.env),
    ...(files.ca ? [`SSL_CERT_FILE=${MOUNTED_AT.ca}`] : []),
    // A run's folder is named after the user's date.
    `TZ=${Intl.DateTimeFormat().resolvedOptions().timeZone}`,
  ];
  return [
    ...[engine, "run", "--rm", "--interactive", ...(visit.isTerminal ? ["--tty"] : [])],
    ...LAB_FLAGS,
    ...["--volume", "quicgap:/var/cache/quicgap", ...volume(visit.folder, "/work"), ...settings],
    ...variables.flatMap((variable) => ["--env", variable]),
    ...[visit.image, ...visit.words],
  ];
}
