import { readlinkSync, realpathSync } from "node:fs";
import { homedir, hostname, tmpdir, userInfo } from "node:os";
import { dirname, join, resolve } from "node:path";
import { packagePath } from "../package-root.js";
import type { RunHeader } from "../results/run.js";
import { cacheHome } from "../toolbox/cache.js";

/** What would tell a reader whose machine a run is from, each with what takes its place. */
export interface Identity {
  readonly paths: readonly (readonly [path: string, standIn: string])[];
  readonly names: readonly (readonly [name: string, standIn: string])[];
  /** Set where the ends were real hosts, whose addresses are in configuration and commands. */
  readonly hasAddresses?: boolean;
}

/** A dangling link has no target to name, and a user in a container may have no entry in /etc/passwd. */
function ifKnown(find: () => string | undefined): string[] {
  try {
    return [find() || []].flat();
  } catch {
    return [];
  }
}

function bothWays(path: string, standIn: string): [string, string][] {
  return [resolve(path), ...ifKnown(() => realpathSync(path))].map((each) => [each, standIn]);
}

/** Of this machine, for the runs in `dir`. */
export function identityOf(dir: string, runs: readonly { dir: string; header: RunHeader }[]): Identity {
  const targets = runs.flatMap(({ dir, header: { inputs = [] } }) =>
    inputs.flatMap(({ path }) => [
      ...ifKnown(() => resolve(dirname(join(dir, path)), readlinkSync(join(dir, path)))),
      ...ifKnown(() => realpathSync(join(dir, path))),
    ]),
  );
  const { USER, LOGNAME, SUDO_USER } = process.env;
  const users = [() => userInfo().username, () => USER, () => LOGNAME, () => SUDO_USER].flatMap(ifKnown);
  const machines = runs.flatMap(({ header }) => header.machines ?? []);
  const ends = [...runs.map(({ header }) => header), ...machines].flatMap((each) =>
    Object.values(each.ends ?? {}),
  );
  const urls = ends.flatMap((end) => (URL.canParse(end) ? [new URL(end)] : []));
  const hosts = [hostname(), ...machines.map(({ host }) => host), ...urls.map((url) => url.hostname)];
  users.push(...urls.map(({ username }) => username.replace("%40", "@")));
  return {
    paths: [
      ...bothWays(homedir(), "$HOME"),
      ...bothWays(dir, "$RUN"),
      ...bothWays(cacheHome(), "$QUICGAP_HOME"),
      ...bothWays(packagePath(), "$QUICGAP"),
      ...bothWays(tmpdir(), "$TMPDIR"),
      // A rule's error may name the files beside it too.
      ...targets.map((target) => [dirname(target), "$INPUTS"] as const),
      ...bothWays(process.cwd(), "$PWD"),
    ],
    names: [
      ...hosts.flatMap((host) => [host, host.replace(/\..*/, "")]).map((name) => [name, "HOST"] as const),
      ...users.map((name) => [name, "USER"] as const),
    ],
    hasAddresses: runs.some(({ header }) => header.environment.hosts !== undefined),
  };
}
