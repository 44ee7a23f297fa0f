import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { InputError } from "../../errors.js";
import { scratchFolder } from "../../scratch-folder.fixture.js";
import { kindOf, openImage } from "./image-files.js";
import { qemuArguments } from "./qemu-arguments.js";

function bytesWith(parts: Record<number, string>): Buffer {
  const bytes = Buffer.alloc(8192);
  for (const [at, text] of Object.entries(parts)) bytes.write(text, Number(at), "latin1");
  return bytes;
}

function saved(name: string, parts: Record<number, string>): string {
  const path = join(scratchFolder(), name);
  writeFileSync(path, bytesWith(parts));
  return path;
}

const ELF = { 0: "\x7fELF" };
const QCOW2 = { 0: "QFI\xfb" };
const RAW = { 510: "\x55\xaa" };

it.each([
  ["an ELF file", ELF, "kernel"],
  ["a bzImage, although it has a boot sector", { ...RAW, 514: "HdrS" }, "kernel"],
  ["a flat Multiboot kernel", { 4096: "\x02\xb0\xad\x1b" }, "kernel"],
  ["a qcow2 disk", QCOW2, "qcow2"],
  ["a raw disk", RAW, "raw"],
  ["text", { 0: "#!/bin/sh" }, undefined],
])("tells the kind of %s", (_what, parts, kind) => {
  expect(kindOf(bytesWith(parts))).toBe(kind);
});

it("records the hash of each file, and hands QEMU none of the user's names", () => {
  const [path, disk] = [saved("loader,readonly=off.elf", ELF), saved("usr,format=raw.img", QCOW2)];
  const image = openImage({ path, disk, commandLine: "-drive a,b" });
  const hashOf = (parts: Record<number, string>): string =>
    createHash("sha256").update(bytesWith(parts)).digest("hex");
  expect(image.versions).toEqual({
    "vm-image": `loader,readonly=off.elf (sha256 ${hashOf(ELF)})`,
    "vm-disk": `usr,format=raw.img (sha256 ${hashOf(QCOW2)})`,
  });
  const argv = qemuArguments(
    { ...image, cpuCount: 1, memoryBytes: 2 ** 30 },
    { hasKvm: false, hasVhost: false },
  );
  expect(argv[argv.indexOf("-append") + 1]).toBe("-drive a,b");
  expect(argv[argv.indexOf("-drive") + 1]).toBe("file=/tmp/disk,format=qcow2,if=virtio,snapshot=on");
  expect(image.mounts).toEqual({ "/tmp/image": path, "/tmp/disk": disk });
});

it("refuses what cannot boot, and names the file", () => {
  const refusals = [
    [{ path: join(scratchFolder(), "gone.img") }, /--vm-image .*gone\.img.* cannot be read/],
    [{ path: scratchFolder() }, /it is not a file/],
    [{ path: saved("notes.txt", { 0: "text" }) }, /notes\.txt.* is neither a kernel nor a disk/],
    [{ path: saved("a.img", RAW), commandLine: "x" }, /is a disk, and --vm-args/],
    [{ path: saved("a.elf", ELF), initrd: join(scratchFolder(), "gone") }, /--vm-initrd .* cannot be read/],
  ] as const;
  for (const [options, message] of refusals) {
    expect(() => openImage(options)).toThrow(InputError);
    expect(() => openImage(options)).toThrow(message);
  }
});
