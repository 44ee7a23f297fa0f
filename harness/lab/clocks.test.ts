import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { Clocks } from "./clocks.js";

function machine(more = {}) {
  const folder = scratchFolder();
  for (const cpu of [0, 1]) {
    const files = {
      cpuinfo_min_freq: 400_000,
      cpuinfo_max_freq: 4_000_000,
      scaling_min_freq: 800_000,
      scaling_max_freq: 3_500_000,
      related_cpus: cpu,
      ...more,
    };
    mkdirSync(join(folder, `cpu${cpu}/cpufreq`), { recursive: true });
    for (const [name, value] of Object.entries(files))
      writeFileSync(join(folder, `cpu${cpu}/cpufreq`, name), `${value}\n`);
  }
  const journal = join(folder, "journal.json");
  return { journal, start: () => new Clocks(folder, journal) };
}

test("the next start restores the clocks that a killed run held, however often it changed them", () => {
  const { journal, start } = machine();
  const own = { leastMhz: 800, mostMhz: 3500 };
  const killed = start();
  killed.hold([1], 2000);
  killed.hold([1], 1600);
  expect(killed.read([0, 1])).toEqual([own, { leastMhz: 1600, mostMhz: 1600 }]);
  start().restore();
  expect(start().read([0, 1])).toEqual([own, own]);
  expect(existsSync(journal)).toBe(false);
});

test("a clock that cannot be had is refused with the reason", () => {
  const why = (more, megahertz, cpu = 1) => machine(more).start().whyNot([cpu], [0], megahertz);
  expect(why({}, 1600)).toBeUndefined();
  expect(why({}, 1600, 7)).toMatch(/needs cpufreq/);
  expect(why({}, 5000)).toMatch(/from 400 to 4000 MHz/);
  expect(why({ scaling_available_frequencies: "2000000 1000000 " }, 1600)).toMatch(/only be 2000, 1000 MHz/);
  expect(why({ related_cpus: "0 1" }, 1600)).toMatch(/CPU 0, which the other end uses/);
});
