import { expect, it } from "vitest";
import { accountOf } from "./account.js";

const BASE = "https://a.test/v/";
const presentation = { manifestText: "é", fileBytes: new Map([["a b/1.m4s", 1000]]) };
const wanted = (path, range) =>
  accountOf(
    [{ url: BASE + path, range, response: { bodyBytes: 1 } }, { url: "broken off" }],
    presentation,
    BASE,
  ).wanted;

it.each([
  ["quicgap-manifest.mpd?request=0", undefined, { bodyBytes: 2 }],
  ["a%20b/1.m4s?request=1", undefined, { bodyBytes: 1000 }],
  ["a%20b/1.m4s", "100-199", { bodyBytes: 100, status: 206 }],
  ["a%20b/1.m4s", "0-1500", { bodyBytes: 1000, status: 206 }],
  ["a%20b/1.m4s", "400-", { bodyBytes: 600, status: 206 }],
])("takes the size of %s %s from the content", (path, range, expected) => {
  expect(wanted(path, range)).toEqual([{ url: BASE + path, ...expected }]);
});

it("objects to a file that the manifest does not name", () => {
  expect(() => wanted("2.m4s")).toThrow(/does not name/);
});
