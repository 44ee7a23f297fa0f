import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { makeCacheFolder } from "../toolbox/cache.js";
import type { HostNetwork } from "../toolbox/host-network.js";
import type { SettingFiles } from "./engine-commands.js";

function textOf(path: string | undefined): string {
  return path !== undefined && existsSync(path) ? readFileSync(path, "utf8") : "";
}

/** The other lines of an `.npmrc` name folders and files of this machine. */
export function inheritedNpmOptions(npmrc: string): string[] {
  return npmrc.split(/\r?\n/).filter((line) => /^\s*(registry|(https-|no)?proxy|\/\/\S+)\s*=/.test(line));
}

/** They go in the cache, as an engine in a virtual machine sees little but the user's home folder. */
export function writeSettingFiles({ aptOptions, caBundle, cargoConfig }: HostNetwork): SettingFiles {
  const { npm_config_registry: registry, npm_config_userconfig: npmrc } = process.env;
  const npmOptions = [
    ...inheritedNpmOptions(textOf(npmrc ?? join(homedir(), ".npmrc"))),
    ...(registry ? [`registry=${registry}`] : []),
  ];
  const texts = {
    apt: aptOptions.join("\n"),
    ca: textOf(caBundle),
    cargo: textOf(cargoConfig),
    npm: npmOptions.join("\n"),
  };
  const folder = makeCacheFolder("engine");
  const written = Object.entries(texts).flatMap(([id, text]) => {
    const path = join(folder, id);
    // A container that still runs keeps the file that it has mounted.
    rmSync(path, { force: true });
    if (text === "") return [];
    writeFileSync(path, `${text}\n`, { mode: 0o600 });
    return [[id, path] as const];
  });
  return Object.fromEntries(written);
}
