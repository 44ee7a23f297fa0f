import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchCache, scratchFolder } from "../../harness/scratch-folder.fixture.js";
import { readOwnCertificate } from "../../harness/serve/own-certificate.js";
import { refusalOf } from "../../harness/study/refusal.fixture.js";
import { createProgram } from "../program.js";

it.each([
  ["--size 0", /--size/],
  ["--ladder 1kbit", /rungs go from/],
  ["--site https://a.example", /live site/],
  ["--tuning fair,stock", /one --tuning/],
  ["--port http", /no port/],
  ["--name a/b", /neither a host name/],
  ["--cert a.pem", /--cert needs --key/],
  ["--cert missing.pem --key missing.key", /cannot read/],
])("serve refuses %s before it makes anything", async (flags, message) => {
  const home = scratchCache();
  const words = `serve --listen 127.0.0.1 ${flags}`.split(" ");
  await expect(createProgram().parseAsync(words, { from: "user" })).rejects.toMatchObject({
    exitStatus: 2,
    message: expect.stringMatching(message),
  });
  expect(readdirSync(home)).toEqual([]);
});

function newCertificate(): [string, string] {
  const folder = scratchFolder();
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=a -keyout key -out cert";
  const names = "subjectAltName=DNS:*.a.example,DNS:A.example,IP:192.0.2.1";
  execFileSync("openssl", [...request.split(" "), "-addext", names], { cwd: folder, stdio: "ignore" });
  return [join(folder, "cert"), join(folder, "key")];
}

it("reads the names of the user's certificate, and refuses one that cannot serve", () => {
  const [[certificate, key], [, otherKey]] = [newCertificate(), newCertificate()];
  expect(readOwnCertificate(certificate, key).names).toEqual(["a.example", "192.0.2.1"]);
  expect(refusalOf(() => readOwnCertificate(certificate, otherKey))).toMatch(/is not the key of/);
  expect(refusalOf(() => readOwnCertificate(key, certificate))).toMatch(/holds no PEM certificate/);
  expect(refusalOf(() => readOwnCertificate(certificate, key, Date.now() + 2 * 86_400e3))).toMatch(/expired/);
});
