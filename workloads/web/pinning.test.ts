import { runInNewContext } from "node:vm";
import { expect, it } from "vitest";
import { pinClockAndRandomness } from "./pinning.js";

const inPage = (code) => runInNewContext(`(${pinClockAndRandomness})(1e12); ${code}`, { crypto: {} });

it("gives every load the same times and random numbers, which still vary within it", () => {
  const code =
    "JSON.stringify([Date.now(), +new Date(), Math.random(), Math.random(), crypto.randomUUID(), [...crypto.getRandomValues(new Uint32Array(2))]])";
  const [now, constructed, first, second] = JSON.parse(inPage(code));
  expect(inPage(code)).toBe(inPage(code));
  expect([now, constructed]).toEqual([1e12, 1e12]);
  expect(first).not.toBe(second);
});

it("lets a script that waits for the clock go on, and leaves given dates and subclasses as they are", () => {
  expect(inPage("const start = Date.now(); while (Date.now() < start + 1000); Date.now() - start")).toBe(
    1000,
  );
  expect(
    inPage(
      "class Day extends Date {}; [+new Date(5), new Day() instanceof Day, new Date() instanceof Date, typeof Date()].join()",
    ),
  ).toBe("5,true,true,string");
});
