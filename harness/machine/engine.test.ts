import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchCache, scratchFolder, stubEnvironment } from "../scratch-folder.fixture.js";
import { refusalOf as inputRefusalOf } from "../study/refusal.fixture.js";
import { needsEngine, refusalOf, workingEngine } from "./engine.js";

/** A machine with no toolbox, and these programs alone, each as its shell script. */
function machineWith(programs: Record<string, string>, engine?: string): void {
  const PATH = scratchFolder();
  for (const [name, script] of Object.entries(programs))
    writeFileSync(join(PATH, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  scratchCache();
  stubEnvironment({ PATH, QUICGAP_ENGINE: engine });
}

describe("an engine is used", () => {
  it.each([
    ["where it is all there is", { podman: "" }, undefined, true],
    ["not where apt can install the rest", { podman: "", "apt-get": "" }, undefined, false],
    ["not where there is none", {}, undefined, false],
    ["where it is asked for", { "apt-get": "" }, "docker", true],
  ])("%s", (_, programs, engine, expected) => {
    machineWith(programs, engine);
    expect(needsEngine()).toBe(expected);
  });

  it("not under a name that is none", () => {
    machineWith({}, "lxc");
    expect(inputRefusalOf(needsEngine)).toBe('QUICGAP_ENGINE is "lxc", and has to be docker or podman');
  });
});

describe("the engine", () => {
  it("is the first that works", () => {
    machineWith({ docker: "exit 1", podman: "" });
    expect(workingEngine()).toBe("podman");
  });

  it.each([
    [{ podman: "" }, "docker", "docker is not installed"],
    [{}, undefined, "neither Docker nor Podman is installed"],
    [{ docker: "echo ' OSType: windows'" }, undefined, "docker runs Windows containers"],
    [{ docker: "echo broken >&2; exit 1", podman: "" }, "docker", "docker does not work"],
  ])("of %o, asked for as %s, is refused", (programs, engine, message) => {
    machineWith(programs, engine);
    expect(workingEngine).toThrow(message);
  });

  it.each([
    [
      "permission denied while trying to connect to the Docker daemon socket",
      "linux",
      /may not use.*usermod/,
    ],
    ["Cannot connect to the Docker daemon. Is the docker daemon running?", "linux", /not running.*systemctl/],
    ["error during connect: The system cannot find the file specified.", "win32", /not running.*Desktop/],
  ] as const)("that says %s has its cure", (said, platform, expected) => {
    const { message, hints } = refusalOf("docker", said, platform);
    expect([message, ...hints].join(" ")).toMatch(expected);
    expect(hints).toContain(`It said: ${said}`);
  });
});
