import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { InputError, MachineError } from "../errors.js";
import { scratchCache } from "../scratch-folder.fixture.js";
import { cacheHome, emptyCache } from "../toolbox/cache.js";
import { libraryFolder, libraryNames, libraryPath } from "./library.js";
import { storeInLibrary } from "./library-store.js";

beforeEach(() => void scratchCache());

const files = (texts) => Object.entries(texts).map(([path, text]) => ({ path, bytes: Buffer.from(text) }));
const store = (name, texts, mayReplace = false) => storeInLibrary(name, files(texts), mayReplace);
const content = (name) => readFileSync(libraryPath(name), "utf8");

describe("the library", () => {
  it("is empty before anything is stored", () => {
    expect(libraryNames()).toEqual([]);
    expect(libraryPath("walk")).toBeUndefined();
  });

  it("lists entries and their groups, and finds each file", () => {
    store("walk", { "": "w" });
    store("city", { "4G/a": "a", "5G/b": "b", loose: "c" });
    expect(libraryNames()).toEqual(["city", "city/4G", "city/5G", "walk"]);
    expect(["walk", "city/5G/b"].map(content)).toEqual(["w", "b"]);
    expect(libraryPath("city/5G/")).toBe(join(libraryFolder(), "city", "5G"));
  });

  it.each(["", ".", "..", "../outside", "walk/../../outside", "/walk", "link", "a\0b", "walk/more"])(
    "finds nothing for %j",
    (name) => {
      store("walk", { "": "w" });
      writeFileSync(join(cacheHome(), "outside"), "");
      symlinkSync(join(cacheHome(), "outside"), join(libraryFolder(), "link"));
      expect(libraryPath(name)).toBeUndefined();
    },
  );

  it("outlives the emptying of the cache", () => {
    store("walk", { "": "w" });
    emptyCache();
    expect(content("walk")).toBe("w");
  });
});

describe("storing", () => {
  it("takes the same content twice", () => {
    expect([store("city", { a: "1" }), store("city", { a: "1" })]).toEqual(["stored", "unchanged"]);
  });

  it.each([[{ a: "2" }], [{ b: "1" }], [{ a: "1", b: "1" }], [{ "": "1" }]])(
    "replaces an entry with %j only when told to",
    (other) => {
      store("city", { a: "1" });
      expect(() => store("city", other)).toThrow(InputError);
      expect(content("city/a")).toBe("1");
      expect(store("city", other, true)).toBe("replaced");
      expect(store("city", other)).toBe("unchanged");
    },
  );

  it("leaves nothing behind when it is called off halfway", () => {
    function* half() {
      yield* files({ a: "1" });
      throw new InputError("unreadable");
    }
    expect(() => storeInLibrary("city", half(), false)).toThrow("unreadable");
    expect(readdirSync(libraryFolder())).toEqual([]);
  });

  it("blames the machine for a library that cannot be written", () => {
    writeFileSync(libraryFolder(), "");
    expect(() => store("walk", { "": "w" })).toThrow(MachineError);
  });
});
