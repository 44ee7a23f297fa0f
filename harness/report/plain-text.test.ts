import fc from "fast-check";
import { expect, it } from "vitest";
import { COLUMNS, printable, table, wrapped } from "./plain-text.js";

it("disarms escape sequences, line breaks and changes of direction", () => {
  expect(printable("a\u001b[2Jb\r\nc\u009bd\u202ee")).toBe("a\ufffd[2Jb c\ufffdd\ufffde");
});

it("keeps every line within the width, and loses no word", () => {
  const words = fc.array(fc.stringMatching(/^[a-z]{1,250}$/, { size: "large" }), { maxLength: 30 });
  fc.assert(
    fc.property(words, (all) => {
      const lines = wrapped(all.join(" "), 2, 4);
      expect(lines.every((line) => line.length <= COLUMNS)).toBe(true);
      expect(lines.join("").replaceAll(" ", "")).toBe(all.join(""));
    }),
  );
});

it("aligns columns without borders", () => {
  expect(
    table(
      [
        ["a", "1"],
        ["bcd", "234"],
      ],
      ["left", "right"],
    ),
  ).toEqual(["  a      1", "  bcd  234"]);
});
