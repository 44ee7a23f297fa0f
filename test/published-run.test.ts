import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../harness/package-root.js";
import { newFolder, quicgap, readJson } from "./quicgap.fixture.js";

const PUBLISHED = packagePath("results", "paper-quick");
const files = execFileSync("git", ["ls-files", "-z"], { cwd: PUBLISHED, encoding: "utf8" })
  .split("\0")
  .filter(Boolean);
const textOf = (dir, file) => readFileSync(join(dir, file), "utf8");

function clone() {
  const dir = join(newFolder(), "paper-quick");
  for (const file of files) cpSync(join(PUBLISHED, file), join(dir, file));
  return dir;
}

test("the published run is under 5 MB, and holds no path, key or real trace", () => {
  expect(files.reduce((sum, file) => sum + statSync(join(PUBLISHED, file)).size, 0)).toBeLessThan(5e6);
  const secret = /(^|[\s"'=])\/(home|root|tmp|work|Users)\b|PRIVATE KEY|TRAFFIC_SECRET|[45]g_trace_\d/;
  expect(files.filter((file) => secret.test(textOf(PUBLISHED, file)))).toEqual([]);
  expect(readJson(PUBLISHED, "summary.json").trials).toEqual({ ok: 572, failed: 0, pending: 0 });
});

test("its report works on a clone, and finds what is stored", async () => {
  const dir = clone();
  const { status, stderr } = await quicgap("report", dir);
  expect(status, stderr).toBe(0);
  for (const { name } of readJson(dir, "suite.json").studies)
    expect(existsSync(join(dir, name, "report.html")), name).toBe(true);
  expect(files.filter((file) => textOf(dir, file) !== textOf(PUBLISHED, file))).toEqual([]);
});

test("the manual's scorecard is that run's", async () => {
  const { stdout } = await quicgap("report", PUBLISHED, "--markdown");
  const [findings, setups, notRerun] = stdout.match(/(^\|.*\n)+/gm);
  const [tally] = stdout.match(/^\*\*Of \d+ published claims.*/m);
  const unpadded = (text) => text.replace(/ +/g, " ").replace(/-{3,}/g, "---");
  const page = unpadded(textOf(packagePath("docs"), "scorecard.md"));
  for (const part of [tally, findings, setups, notRerun]) expect(page).toContain(unpadded(part));
});
