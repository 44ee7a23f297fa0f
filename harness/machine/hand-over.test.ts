import { chownSync, lstatSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { watchNewFiles } from "./hand-over.js";

it.skipIf(process.getuid?.() !== 0)(
  "hands over new files of any name, but not old ones or a link's target",
  () => {
    const [folder, outside] = [scratchFolder(), join(scratchFolder(), "target")];
    chownSync(folder, 4321, 4322);
    const [old, odd, link] = [join(folder, "old"), join(folder, "-é \n'"), join(folder, "link")];
    for (const path of [old, outside]) writeFileSync(path, "");
    const handOver = watchNewFiles(folder);
    writeFileSync(odd, "");
    symlinkSync(outside, link);
    handOver();
    expect([old, outside, odd, link].map((path) => lstatSync(path).uid)).toEqual([0, 0, 4321, 4321]);
  },
);
