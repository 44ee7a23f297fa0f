import { readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { newFolder, QUICGAP, quicgap, readJson, startProgram, trialsIn } from "./quicgap.fixture.js";

function pathWithoutMmdebstrap() {
  const folder = newFolder();
  for (const name of readdirSync("/usr/bin").filter((each) => each !== "mmdebstrap"))
    symlinkSync(join("/usr/bin", name), join(folder, name));
  return folder;
}

it("a toolbox imported into an empty cache, with no network and no mmdebstrap, runs a download", async () => {
  const [home, file, out] = [newFolder(), join(newFolder(), "toolbox.tar.gz"), join(newFolder(), "run")];
  const exported = await quicgap("setup curl nginx --json --export", file);
  expect(exported.status, exported.stderr).toBe(0);
  const { sha256, manifest } = JSON.parse(exported.stdout);

  const env = { ...process.env, QUICGAP_HOME: home, PATH: pathWithoutMmdebstrap() };
  const offline = ["unshare", "--net", ...(process.getuid() === 0 ? [] : ["--map-current-user"]), ...QUICGAP];
  const run = async (words, path) => {
    const result = await startProgram([...offline, ...words.split(" "), path], { env }).done;
    expect(result.status, result.stderr).toBe(0);
    return result.stdout;
  };
  expect(JSON.parse(await run("setup --json --import", file))).toMatchObject({
    sha256,
    fates: { base: "imported", native: "imported", nginx: "imported" },
  });
  const inodes = manifest.layers.map(
    ({ folder }) => statSync(join(home, "quicgap-layers", folder, "usr/bin/curl")).ino,
  );
  expect(new Set(inodes).size).toBe(1);

  await run("download --size 1MB --rounds 1 --out", out);
  expect(trialsIn(out).map(({ status }) => status)).toEqual(["ok", "ok"]);
  const iperf = manifest.layers.find(({ name }) => name === "base").packages.iperf3;
  expect(iperf).toMatch(/^3\.\d+/);
  expect(readJson(out, "run.json").environment.versions.nginx).toMatch(/^1\./);
});
