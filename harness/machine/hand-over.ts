import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

/** As Latin-1, any name comes back as it was. The walk follows no link and enters no other mount. */
function rootsFiles(folder: string): string[] {
  const argv = [folder, "-xdev", "-uid", "0", "-printf", String.raw`%p\0`];
  const { stdout } = spawnSync("find", argv, { encoding: "latin1", maxBuffer: Infinity });
  return (stdout ?? "").split("\0").slice(0, -1);
}

/**
 * A container's root writes files that the user could not delete. Gives a function that hands those
 * that are new by then to the owner of the folder. Where that is root, the engine maps the ids itself.
 */
export function watchNewFiles(folder: string): () => void {
  const { uid, gid } = statSync(folder);
  if (uid === 0 || process.getuid?.() !== 0) return () => {};
  const before = new Set(rootsFiles(folder));
  return () => {
    const paths = rootsFiles(folder).filter((path) => !before.has(path));
    const chown = ["chown", "--no-dereference", "--from=0", `${uid}:${gid}`, "--"];
    const { status, stderr } = spawnSync("xargs", ["--null", "--no-run-if-empty", ...chown], {
      input: Buffer.from(paths.map((path) => `${path}\0`).join(""), "latin1"),
    });
    if (status !== 0)
      process.stderr.write(`warning: some results still belong to root: ${String(stderr).split("\n")[0]}\n`);
  };
}
