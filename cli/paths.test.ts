import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { InputError } from "../harness/errors.js";
import { packagePath } from "../harness/package-root.js";
import { scratchFolder, stubEnvironment } from "../harness/scratch-folder.fixture.js";
import { defaultRunDir, shownPath, userPath } from "./paths.js";

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

function npmRun(typedIn: string, manifest = packagePath("package.json"), cwd = packagePath()): void {
  stubEnvironment({ INIT_CWD: typedIn, npm_package_json: manifest });
  vi.spyOn(process, "cwd").mockReturnValue(cwd);
}

describe("a user's path", () => {
  it("is relative to where they typed `npm run`", () => {
    npmRun("/typed/here");
    expect(userPath("../out")).toBe("/typed/out");
    expect(() => userPath("")).toThrow(InputError);
  });

  it("is relative to the working folder in another package's script, or after a change of folder", () => {
    npmRun("/typed/here", "/other/package.json");
    expect(userPath("out")).toBe(packagePath("out"));
    npmRun("/typed/here", packagePath("package.json"), "/elsewhere");
    expect(userPath("out")).toBe("/elsewhere/out");
  });

  it("is shown short below that folder, and whole outside it", () => {
    npmRun("/typed/here");
    const paths = ["/typed/here", "/typed/here/..a/b", "/typed/hereafter"];
    expect(paths.map(shownPath)).toEqual([".", "..a/b", "/typed/hereafter"]);
  });

  it("defaults to a free folder with the local date", () => {
    const folder = scratchFolder();
    npmRun(folder);
    stubEnvironment({ TZ: "Asia/Tokyo" });
    vi.useFakeTimers({ now: new Date("2030-01-31T20:00:00Z") });
    for (const name of ["2030-02-01-look", "2030-02-01-look-2", "2030-02-01-look-3"]) {
      expect(defaultRunDir("look")).toBe(join(folder, "results", name));
      mkdirSync(join(folder, "results", name), { recursive: true });
    }
  });
});
