import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { packagePath } from "../package-root.js";
import { COLLECTIONS } from "./collections.js";

const REAL = packagePath("..", "shared", "data", "lumos5g");

describe("lumos5g", () => {
  const { baseUrl, files } = COLLECTIONS.find(({ name }) => name === "lumos5g");

  it("is pinned to a whole commit hash", () => {
    expect(baseUrl).toMatch(/^https:.*\/35aaf28[0-9a-f]{33}\//);
  });

  it("lists the published number of files of each kind", () => {
    const count = (pattern) => files().filter(({ path }) => pattern.test(path)).length;
    expect([/^4G.*driving/, /^4G.*walking/, /^5G.*driving/, /^5G.*walking/].map(count)).toEqual([
      56, 119, 46, 75,
    ]);
  });

  it("has the checksums of the real files", ({ skip }) => {
    skip(!existsSync(REAL), `${REAL} is missing`);
    const present = files().filter(({ path }) => existsSync(join(REAL, path)));
    expect(present).toHaveLength(226);
    for (const { path, sha256 } of present)
      expect(
        createHash("sha256")
          .update(readFileSync(join(REAL, path)))
          .digest("hex"),
        path,
      ).toBe(sha256);
  });
});
