import { expect, it } from "vitest";
import { refusalOf } from "../study/refusal.fixture.js";
import { buildCommand, runCommand } from "./engine-commands.js";
import { inheritedNpmOptions } from "./setting-files.js";

const inherited = {
  network: { aptOptions: [], env: { https_proxy: "http://me:secret@proxy.test" } },
  files: { ca: "/cache/ca" },
};
const visit = {
  image: "quicgap",
  folder: "/home/a b",
  isTerminal: false,
  words: ["download", "--title", "$x; y"],
};

it("keeps a proxy's password off the command lines", () => {
  for (const argv of [buildCommand("docker", inherited), runCommand("docker", inherited, visit)]) {
    expect(argv).toContain("https_proxy");
    expect(argv.join(" ")).not.toContain("me:secret");
  }
});

it("passes the user's words on as they are, after the image", () => {
  expect(runCommand("podman", inherited, visit).slice(-4)).toEqual(["quicgap", ...visit.words]);
});

it("mounts a folder of Windows, and refuses one that an engine would cut at a colon", () => {
  expect(runCommand("docker", inherited, { ...visit, folder: "C:\\runs" })).toContain("C:\\runs:/work");
  expect(refusalOf(() => runCommand("docker", inherited, { ...visit, folder: "/runs/12:00" }))).toMatch(
    /colon/,
  );
});

it("takes an npm registry and its token along, but no path of this machine", () => {
  const kept = ["registry = https://mirror.test/", "//mirror.test/:_authToken=x"];
  expect(inheritedNpmOptions(["cafile=/home/me/ca.pem", ...kept, "prefix=/home/me"].join("\r\n"))).toEqual(
    kept,
  );
});
