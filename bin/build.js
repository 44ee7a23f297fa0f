// Brings a checkout's dependencies and `dist/` up to date. It is JavaScript so that it can run before either exists.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const STAMP = join(ROOT, "dist", ".sources");
const COMPILER = join(ROOT, "node_modules", "typescript", "bin", "tsc");

/** @param {string} path @returns {string} */
function readIfPresent(path) {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

/** @returns {string} */
function sourcesHash() {
  /** @type {{ include: string[] }} */
  const { include } = JSON.parse(readFileSync(join(ROOT, "tsconfig.json"), "utf8"));
  const sources = include.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => /(?<!\.test|\.fixture)\.ts$/.test(name))
      .map((name) => join(folder, name)),
  );
  const times = [...sources, "tsconfig.json", "package-lock.json"].map((path) => [
    path,
    statSync(join(ROOT, path)).mtimeMs,
  ]);
  return createHash("sha256").update(JSON.stringify(times)).digest("hex");
}

/** @returns {boolean} */
function hasDependencies() {
  /** @typedef {{ packages?: Record<string, { version?: string, optional?: boolean }> }} Lock */
  /** @param {string} path @returns {NonNullable<Lock["packages"]>} */
  const packagesOf = (path) =>
    /** @type {Lock} */ (JSON.parse(readIfPresent(join(ROOT, path)) || "{}")).packages ?? {};
  const installed = packagesOf("node_modules/.package-lock.json");
  return Object.entries(packagesOf("package-lock.json")).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}

/** @param {string} doing @param {string} program @param {string[]} args @returns {void} */
function run(doing, program, args) {
  process.stderr.write(`${doing}\n`);
  if (spawnSync(program, args, { cwd: ROOT, stdio: ["ignore", 2, 2] }).status === 0) return;
  process.stderr.write(`error: ${doing} failed\n  Mend what it says above, then start again.\n`);
  process.exit(3);
}

/** Does nothing in an installed package, which comes built. @returns {void} */
export function buildCheckout() {
  if (!existsSync(join(ROOT, "tsconfig.json"))) return;
  const hash = sourcesHash();
  if (existsSync(COMPILER) && readIfPresent(STAMP) === hash) return;
  if (!hasDependencies()) {
    // When npm installs from a git URL, its own flags reach this npm through the environment.
    const flags = [
      "--include=dev",
      "--ignore-scripts",
      "--global=false",
      "--location=project",
      "--dry-run=false",
      "--prefix",
      ROOT,
    ];
    run("installing quicgap's npm packages", "npm", ["ci", "--no-audit", "--no-fund", ...flags]);
  }
  rmSync(join(ROOT, "dist"), { recursive: true, force: true });
  run("compiling quicgap", process.execPath, [COMPILER, "--noCheck"]);
  writeFileSync(STAMP, hash);
}

if (realpathSync(process.argv[1] ?? ".") === fileURLToPath(import.meta.url)) buildCheckout();
