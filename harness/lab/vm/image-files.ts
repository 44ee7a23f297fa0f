import { closeSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { basename } from "node:path";
import { InputError, messageOf } from "../../errors.js";
import { sha256Of } from "../../study/input-store.js";
import { quoted } from "../../study/quoted.js";
import type { ImageOptions } from "./options.js";
import type { Hardware } from "./qemu-arguments.js";

/** A Multiboot header is within these. */
const HEAD_BYTES = 8192;
const MULTIBOOT_MAGIC = 0x1badb002;

export type ImageKind = "kernel" | "qcow2" | "raw";

/** By the first bytes. Undefined for what a PC cannot boot. */
export function kindOf(head: Buffer): ImageKind | undefined {
  const has = (text: string, at: number): boolean => head.toString("latin1", at, at + text.length) === text;
  if (has("QFI\xfb", 0)) return "qcow2";
  // A bzImage ends its first sector as a disk does.
  if (has("\x7fELF", 0) || has("HdrS", 0x202)) return "kernel";
  if (has("\x55\xaa", 510)) return "raw";
  for (let at = 0; at + 4 <= head.length; at += 4)
    if (head.readUInt32LE(at) === MULTIBOOT_MAGIC) return "kernel";
  return undefined;
}

interface ImageFile {
  readonly path: string;
  readonly kind: ImageKind | undefined;
  /** Its name and its hash. */
  readonly version: string;
}

function inspect(flag: string, given: string): ImageFile {
  try {
    const path = realpathSync(given);
    if (!statSync(path).isFile()) throw new Error("it is not a file");
    const head = Buffer.alloc(HEAD_BYTES);
    const file = openSync(path, "r");
    try {
      readSync(file, head);
    } finally {
      closeSync(file);
    }
    return { path, kind: kindOf(head), version: `${basename(given)} (sha256 ${sha256Of(path)})` };
  } catch (error) {
    throw new InputError(`--${flag} ${quoted(given)} cannot be read: ${messageOf(error)}`);
  }
}

export interface Image extends Pick<Hardware, "kernel" | "disk"> {
  readonly title: string;
  /** Under names of quicgap's, since QEMU would take a comma in a path for the end of it. */
  readonly mounts: Readonly<Record<string, string>>;
  readonly versions: Readonly<Record<string, string>>;
}

/** Checks and hashes the user's files. */
export function openImage({ path, commandLine, initrd, disk }: ImageOptions): Image {
  const image = inspect("vm-image", path);
  if (image.kind === undefined) {
    throw new InputError(
      `--vm-image ${quoted(path)} is neither a kernel nor a disk that can boot`,
      "A kernel is ELF (PVH or Multiboot) or a bzImage. A disk is qcow2, or raw with a boot sector.",
    );
  }
  const isKernel = image.kind === "kernel";
  if (!isKernel && (commandLine ?? initrd ?? disk) !== undefined) {
    throw new InputError(
      `--vm-image ${quoted(path)} is a disk, and --vm-args, --vm-initrd and --vm-disk are for a kernel`,
      "A disk holds its own command line. Or give its kernel as --vm-image, and the disk as --vm-disk.",
    );
  }
  const files = {
    image,
    ...(initrd !== undefined && { initrd: inspect("vm-initrd", initrd) }),
    ...(disk !== undefined && { disk: inspect("vm-disk", disk) }),
  };
  const drive = isKernel ? files.disk : image;
  const named = Object.entries(files);
  return {
    title: `the image ${quoted(basename(path))}`,
    mounts: Object.fromEntries(named.map(([name, file]) => [`/tmp/${name}`, file.path])),
    versions: Object.fromEntries(named.map(([name, file]) => [`vm-${name}`, file.version])),
    kernel: isKernel
      ? { path: "/tmp/image", initrd: files.initrd && "/tmp/initrd", commandLine: commandLine ?? "" }
      : undefined,
    disk: drive && {
      path: isKernel ? "/tmp/disk" : "/tmp/image",
      format: drive.kind === "qcow2" ? "qcow2" : "raw",
    },
  };
}
