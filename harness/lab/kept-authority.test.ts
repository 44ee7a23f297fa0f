import { createHash, X509Certificate } from "node:crypto";
import { chmodSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { spawnLocal } from "../process.js";
import { scratchCache, scratchFolder } from "../scratch-folder.fixture.js";
import { cachePath } from "../toolbox/cache.js";
import { type Command, type Host, SCRATCH } from "./host.js";
import { keptAuthority } from "./kept-authority.js";

const YEAR_MS = 365 * 24 * 3600 * 1000;

/** Runs this machine's openssl in a folder, so that no toolbox is needed. */
function plainHost(): Host {
  const folder = scratchFolder();
  const moved = (text: string): string => text.replace(SCRATCH, folder);
  const host: Pick<Host, "start" | "writeFile"> = {
    start: ({ argv }: Command) =>
      // OpenSSL before 3.4, as a machine may have, cannot backdate.
      spawnLocal(argv.filter((word, at) => ![word, argv[at - 1]].includes("-not_before")).map(moved)),
    writeFile: async (path, text) => writeFileSync(moved(path), text),
  };
  return host as Host;
}

function keptFiles(): string[] {
  return readdirSync(cachePath("authority")).map((name) => join(cachePath("authority"), name));
}

describe("the kept authority", () => {
  it("signs, in a later run, for names and addresses that the first run's trust accepts", async () => {
    scratchCache();
    const { trust } = await keptAuthority(plainHost());
    const later = await keptAuthority(plainHost());
    const issued = new X509Certificate((await later.issue(["a.test", "192.0.2.1"])).certificatePem);
    const key = issued.publicKey.export({ type: "spki", format: "der" });
    expect(later.trust).toEqual(trust);
    expect(issued.verify(new X509Certificate(trust.authorityPem).publicKey)).toBe(true);
    expect([issued.checkHost("a.test"), issued.checkIP("192.0.2.1")]).toEqual(["a.test", "192.0.2.1"]);
    expect(createHash("sha256").update(key).digest("base64")).toBe(trust.publicKeyHash);
    expect(keptFiles().map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
  });

  it("is renewed once it has expired, with the same hash", async () => {
    scratchCache();
    const { trust } = await keptAuthority(plainHost());
    const renewed = await keptAuthority(plainHost(), Date.now() + YEAR_MS);
    expect(renewed.trust.authorityPem).not.toBe(trust.authorityPem);
    expect(renewed.trust.publicKeyHash).toBe(trust.publicKeyHash);
    expect((await keptAuthority(plainHost())).trust).toEqual(renewed.trust);
  });

  it("refuses keys that are damaged, or that others can read", async () => {
    scratchCache();
    await keptAuthority(plainHost());
    const path = keptFiles().find((name) => name.endsWith("keys.json")) ?? "";
    writeFileSync(path, '{"authorityKeyPem": "", "originKeyPem": ""}');
    await expect(keptAuthority(plainHost())).rejects.toThrow("the file is damaged");
    chmodSync(path, 0o644);
    await expect(keptAuthority(plainHost())).rejects.toThrow("another user can read them");
  });
});
