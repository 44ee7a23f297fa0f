import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../harness/package-root.js";
import { newFolder, startProgram, trialsIn } from "./quicgap.fixture.js";

// As in a user's own shell, not inside one of this package's scripts.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|command|config_local_prefix)|INIT_CWD)/.test(name),
  ),
);

function npm(cwd, ...args) {
  execFileSync("npm", [...args, "--no-audit", "--no-fund", "--prefer-offline"], { cwd, env, stdio: "pipe" });
}

async function expectDownloadWorks(binary) {
  const cwd = newFolder();
  const { status, stderr } = await startProgram(
    [binary, ..."download --size 1MB --rounds 1 --out run".split(" ")],
    { cwd, env },
  ).done;
  expect(status, stderr).toBe(0);
  // It has every file of the recipe, or it would not find the checkout's toolbox.
  expect(stderr).not.toContain("toolbox");
  expect(trialsIn(join(cwd, "run")).map(({ status }) => status)).toEqual(["ok", "ok"]);
}

test("installed from npm pack, quicgap download works", async () => {
  const folder = newFolder();
  npm(packagePath(), "pack", "--pack-destination", folder);
  npm(folder, "install", "--global", "--prefix", join(folder, "prefix"), `./${readdirSync(folder)[0]}`);
  await expectDownloadWorks(join(folder, "prefix", "bin", "quicgap"));
});

test("installed from a git URL, quicgap download works", async () => {
  const [repository, folder] = [newFolder(), newFolder()];
  const git = (...args) =>
    execFileSync("git", ["--git-dir", repository, "--work-tree", packagePath(), ...args], {
      cwd: packagePath(),
      stdio: "pipe",
    });
  execFileSync("git", ["init", "--bare", repository], { stdio: "pipe" });
  git("add", "--all");
  git("-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--message", "The work tree");
  npm(folder, "install", "--global", "--prefix", folder, `git+file://${repository}`);
  await expectDownloadWorks(join(folder, "bin", "quicgap"));
});

test("under npm's scripts, a path is relative to where the user typed it", async () => {
  const cwd = packagePath("studies");
  const { stdout } = await startProgram("npm run -s study -- ./first-look.yaml --dry-run --json".split(" "), {
    cwd,
    env,
  }).done;
  expect(JSON.parse(stdout).study.workload).toBe("download");
});
