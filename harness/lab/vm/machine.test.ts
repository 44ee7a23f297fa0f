import { join } from "node:path";
import { expect, it } from "vitest";
import { MachineError } from "../../errors.js";
import { scratchFolder } from "../../scratch-folder.fixture.js";
import { devicesOf, ownsVhostThreads } from "./accelerator.js";
import { consoleWords } from "./console.js";
import { guestMemoryBytes, memoryHints, memoryNotes } from "./memory.js";
import { qemuArguments } from "./qemu-arguments.js";
import { requireTap } from "./tap.js";

const GIB = 2 ** 30;

it("runs on KVM and vhost where it may, and is then given their devices", () => {
  const wordsOf = (isOn: boolean): string =>
    qemuArguments({ cpuCount: 3, memoryBytes: GIB }, { hasKvm: isOn, hasVhost: isOn }).join(" ");
  expect(wordsOf(true)).toMatch(/-accel kvm -cpu host .*-smp 3 -m 1024M .*vhost=on/);
  expect(wordsOf(false)).toMatch(/-accel tcg .*vhost=off/);
  expect(devicesOf({ hasKvm: true, hasVhost: true })).toEqual(["/dev/kvm", "/dev/vhost-net"]);
});

it("uses vhost only where its workers count as QEMU's", () => {
  const releases = ["5.15.0-91-generic", "6.1.0-18-amd64", "6.4-rc1", "6.12.38+deb13-amd64", "7.0.0"];
  expect(releases.map(ownsVhostThreads)).toEqual([false, false, true, true, true]);
});

it("quotes what led up to a panic, and not its stack", () => {
  const text =
    "\x1b[2Jbooting\r\nmount: no such device\r\n[1.0] Kernel panic - not syncing\r\nRAX: 0\r\nKernel Offset";
  expect(consoleWords(text)).toBe(
    "its console last said: booting / mount: no such device / [1.0] Kernel panic - not syncing",
  );
  expect(consoleWords("\r\n")).toBe("its console said nothing");
});

it("has room for the content, up to half of the machine's memory, and says when it has not", () => {
  expect(guestMemoryBytes(2 * GIB, 16 * GIB)).toBe(3 * GIB);
  expect(guestMemoryBytes(10 * GIB, 16 * GIB)).toBe(8 * GIB);
  expect(memoryNotes(2 * GIB, 3 * GIB)).toEqual([]);
  expect(memoryNotes(10 * GIB, 8 * GIB)).toEqual([expect.stringContaining("--vm-memory")]);
});

it("names what is missing for a TAP device", () => {
  const path = join(scratchFolder(), "tun");
  expect(() => requireTap(path)).toThrow(MachineError);
  expect(() => requireTap(path)).toThrow(process.getuid?.() === 0 ? `needs ${path}` : "needs root");
});

it("blames a failed boot on the memory only where that is too little or more than the machine has", () => {
  expect(memoryHints(40e6, 8 * GIB)).toEqual([expect.stringMatching(/40 MB.*Raise --vm-memory/)]);
  expect(memoryHints(9 * GIB, 8 * GIB)).toEqual([expect.stringContaining("Lower --vm-memory")]);
  expect(memoryHints(GIB, 8 * GIB)).toEqual([]);
});
