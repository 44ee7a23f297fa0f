import { execFile, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder } from "../harness/scratch-folder.fixture.js";

/** A checkout that has not installed its one package, which npm finds without a registry. */
function freshCheckout(): string {
  const root = scratchFolder();
  const write = (name: string, value: object) => writeFileSync(join(root, name), JSON.stringify(value));
  const dependencies = { part: "file:part" };
  mkdirSync(join(root, "part"));
  write("part/package.json", { name: "part", version: "1.0.0" });
  write("package.json", { name: "checkout", dependencies });
  write("package-lock.json", {
    lockfileVersion: 3,
    packages: {
      "": { name: "checkout", dependencies },
      "node_modules/part": { resolved: "part", link: true },
      part: { version: "1.0.0" },
    },
  });
  return root;
}

async function installIn(root: string): Promise<string> {
  const script = "await (await import(process.argv[1])).installDependencies(process.argv[2])";
  const module = new URL("dependencies.js", import.meta.url).href;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("npm_")));
  const words = ["--input-type=module", "--eval", script, module, root];
  return (await promisify(execFile)(process.execPath, words, { env })).stderr;
}

test("of commands that start together in a fresh checkout, one installs the packages", async () => {
  const root = freshCheckout();
  const said = await Promise.all([installIn(root), installIn(root), installIn(root)]);
  expect(said.filter((text) => text.includes("installing quicgap's npm packages"))).toHaveLength(1);
  expect(readdirSync(join(root, "node_modules", "part"))).toEqual(["package.json"]);
  expect(readdirSync(join(root, "dist"))).toEqual([]);
});

test("an install that was killed does not hold up the next", async () => {
  const root = freshCheckout();
  mkdirSync(join(root, "dist"));
  writeFileSync(join(root, "dist", "installing"), String(spawnSync("true").pid));
  expect(await installIn(root)).not.toContain("waiting");
  expect(readdirSync(join(root, "node_modules", "part"))).toEqual(["package.json"]);
});
