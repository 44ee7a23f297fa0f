import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { scratchCache } from "../scratch-folder.fixture.js";
import { discardAbandoned, keepInUse } from "./leftovers.js";

const DAY_MS = 24 * 3600e3;
const KEPT = ["quicgap-content-notes", "quicgap-layers", "quicgap-layers/base-0123456789ab", "quicgap-media"];
const LEFT = [
  ...["quicgap-content", "quicgap-content-0123abcd", "quicgap-media/unfinished-0123abcd"],
  ...["quicgap-layers/unfinished", "quicgap-layers/importing-0123abcd"],
];

it("removes what any host left a week ago, and nothing newer or finished", () => {
  const home = scratchCache();
  for (const path of [...KEPT, ...LEFT]) mkdirSync(join(home, path));
  const found = () => readdirSync(home, { recursive: true }).sort();
  discardAbandoned(Date.now() + 6 * DAY_MS);
  expect(found()).toEqual([...KEPT, ...LEFT].sort());
  discardAbandoned(Date.now() + 8 * DAY_MS);
  expect(found()).toEqual(KEPT);
});

it("spares the content of a run that has lasted longer than that", () => {
  const home = scratchCache();
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  mkdirSync(join(home, "quicgap-content-0123abcd"));
  using _inUse = keepInUse(join(home, "quicgap-content-0123abcd"));
  vi.advanceTimersByTime(10 * DAY_MS);
  discardAbandoned();
  expect(readdirSync(home)).toHaveLength(1);
});
