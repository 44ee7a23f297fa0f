import { existsSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { InputError } from "../harness/errors.js";
import { packagePath } from "../harness/package-root.js";
import type { Shard } from "../harness/shards/shard.js";

/** npm runs quicgap's own scripts from its root, and leaves where the user was in INIT_CWD. */
function typedIn(): string {
  const { INIT_CWD, npm_package_json } = process.env;
  return INIT_CWD && npm_package_json === packagePath("package.json") && process.cwd() === packagePath()
    ? INIT_CWD
    : process.cwd();
}

export function userPath(typed: string): string {
  if (typed === "") throw new InputError('"" is not a path');
  return resolve(typedIn(), typed);
}

/** As the user would type it. */
export function shownPath(path: string): string {
  const near = relative(typedIn(), path) || ".";
  return near.split(sep)[0] === ".." ? path : near;
}

/** The first of `results/DATE-NAME`, `results/DATE-NAME-2` and so on that is not taken. */
export function defaultRunDir(name: string, shard?: Shard): string {
  const part = shard ? `-shard-${shard.index}-of-${shard.count}` : "";
  const now = new Date();
  const date = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  const first = userPath(join("results", `${date}-${name}${part}`));
  let path = first;
  for (let number = 2; existsSync(path); number++) path = `${first}-${number}`;
  return path;
}
