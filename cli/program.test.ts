import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { scratchCache, scratchFolder } from "../harness/scratch-folder.fixture.js";
import { repeatCommand, studyFileText } from "../harness/study/restate.js";
import type { Study } from "../harness/study/study.js";
import { schemaOf } from "../harness/trial/catalog.js";
import { catalogFor } from "./catalog.js";
import { createProgram } from "./program.js";

async function dryRun(words: readonly string[]): Promise<{ study: Study; cells: unknown[] }> {
  const home = scratchCache();
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  try {
    const flags = ["--dry-run", "--json", "--out", join(home, "run")];
    await createProgram().parseAsync([...words, ...flags], { from: "user" });
    expect(readdirSync(home)).toEqual([]);
    return JSON.parse(write.mock.calls.map(([text]) => text).join(""));
  } finally {
    write.mockRestore();
  }
}

/** The arguments that a real shell makes of the line. */
function argumentsOf(line: string): string[] {
  const script = `quicgap() { printf '%s\\0' "$@"; }; ${line}`;
  return execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\0").slice(0, -1);
}

describe("the command that repeats a run", () => {
  it.each([
    [""],
    ["--client curl,chromium,firefox --size 1B,1.5MiB --parallel 1,3 --link '1 Gbit/s,2.5Mbps'"],
    ["--client curl,chromium --browser-download manager,fetch --set chromium.build=full,headless-shell"],
    ["--client chromium --protocol h3 --set chromium.build=full,headless-shell --compare chromium.build"],
    ["--protocol h3,h3 --tuning stock --seed 0"],
    ["--precision 1.5% --margin 0.7% --max-time 90s --metric ttfbMs,goodputMbps --fail-on worse,undecided"],
    [String.raw`--link 'home\, "DSL"=16mbit,-x=1gbit' --title="--it's \$HOME; *"`],
  ])("gives the study of `download %s` again", async (flags) => {
    const first = await dryRun(argumentsOf(`quicgap download ${flags}`));
    const line = repeatCommand(first.study, schemaOf(catalogFor("download")));
    expect(await dryRun(argumentsOf(line))).toEqual(first);
  });

  it("gives the built-in study again from the file that a run keeps", async () => {
    const first = await dryRun(["study", "first-look"]);
    const path = join(scratchFolder(), "study.yaml");
    writeFileSync(path, studyFileText(first.study));
    expect(await dryRun(["study", path])).toEqual(first);
  });
});
