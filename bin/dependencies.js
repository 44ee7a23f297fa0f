import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { lockInstall } from "./install-lock.js";

/**
 * @param {string} path
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

/**
 * @param {string} root
 * @returns {boolean}
 */
function isCurrent(root) {
  const installed = packagesIn(join(root, "node_modules", ".package-lock.json"));
  return Object.entries(packagesIn(join(root, "package-lock.json"))).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}

/**
 * @param {string} root
 * @returns {boolean}
 */
function install(root) {
  process.stderr.write("installing quicgap's npm packages\n");
  const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  // On Windows npm is a batch file, which only a shell starts.
  const shell = process.platform === "win32";
  return spawnSync("npm", ["ci", ...flags], { cwd: root, stdio: ["ignore", 2, 2], shell }).status === 0;
}

/**
 * Brings a checkout's npm packages up to its lock file. An installed quicgap has no lock file.
 * @param {string} root
 * @returns {Promise<void>}
 */
export async function installDependencies(root) {
  if (isCurrent(root)) return;
  // Two `npm ci` at once leave damaged packages, which then pass for current.
  const release = await lockInstall(join(root, "dist", "installing"));
  const isInstalled = isCurrent(root) || install(root);
  release();
  if (isInstalled) return;
  process.stderr.write("error: `npm ci` failed\n  Mend what it says above, then start again.\n");
  process.exit(3);
}
