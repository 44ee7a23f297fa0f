import { expect, test } from "vitest";
import { coreCures, placementOf } from "./placement.js";

const fourWithThreads = [0, 1, 2, 3].map((core) => [core, core + 4]);
const place = (settings) => placementOf(settings, fourWithThreads);

test("a count gives whole cores, and everything else the rest", () => {
  expect(place({ "receiver-cores": "3" })).toMatchObject({ receiver: [1, 5, 2, 6, 3, 7], link: [0, 4] });
});

test("the other thread of a chosen CPU stays idle", () => {
  expect(place({ "receiver-pin": "0-1" })).toMatchObject({ receiver: [0, 1], sender: [2, 6, 3, 7] });
});

test.each([
  [{ "receiver-cores": "4" }, /can have 3 of this machine's 4 cores/],
  [{ "receiver-pin": "8" }, /may not use CPU 8/],
  [{ "receiver-pin": "0-3" }, /leaves the sender no core/],
  [{ "receiver-pin": "0", "receiver-cores": "1" }, /give one of them/],
])("%o is refused", (settings, reason) => {
  expect(place(settings)).toMatch(reason);
});

test("the end that is short of CPU is offered more cores, while there are any and no quota binds", () => {
  const levels = (settings, cause) => coreCures(settings, cause, fourWithThreads).map(({ level }) => level);
  expect(levels({}, "receiver-cpu")).toEqual(["3"]);
  expect(levels({}, "sender-cpu")).toEqual(["1"]);
  expect(levels({ "receiver-cores": "3" }, "receiver-cpu")).toEqual([]);
  expect(levels({ "receiver-cpu": "50%" }, "receiver-cpu")).toEqual([]);
  expect(levels({}, "loss")).toEqual([]);
});
