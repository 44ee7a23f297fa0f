import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { InputError, MachineError } from "../../errors.js";
import type { Progress } from "../../progress.js";
import { scratchCache, scratchFolder } from "../../scratch-folder.fixture.js";
import * as cache from "../cache.js";
import { isBuilt, type Layer, layerPath } from "../layer.js";
import { exportLayers } from "./export.js";
import { type Imported, type ImportOrder, importLayers } from "./import.js";

const lower: Layer = { name: "lower", title: "", diskBytes: 0 };
const upper: Layer = { ...lower, name: "upper", parent: lower };
const NEVER = new AbortController().signal;
const progress: Pick<Progress, "step"> = { step: (_title, work) => work(() => {}) };
const PROGRAM = randomBytes(200_000);
let path = "";

function importing(order: Partial<ImportOrder> = {}): Promise<Imported> {
  return importLayers({ path, known: [lower, upper], mayReplace: false, ...order }, progress, NEVER);
}

function rewrite(change: (tar: Buffer) => Buffer): void {
  fs.writeFileSync(path, gzipSync(change(gunzipSync(fs.readFileSync(path)))));
}

function replaceText(from: string, to: string): void {
  rewrite((tar) => Buffer.from(tar.toString("latin1").replace(from, to), "latin1"));
}

async function expectRefusal(cause: string, Kind = InputError): Promise<void> {
  const error = await importing().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Kind);
  expect(error.message).toContain(cause);
  expect(fs.readdirSync(cache.makeCacheFolder("layers"))).toEqual([]);
}

beforeEach(async () => {
  scratchCache();
  for (const layer of [lower, upper]) fs.mkdirSync(join(layerPath(layer), "usr"), { recursive: true });
  fs.writeFileSync(join(layerPath(lower), "usr/program"), PROGRAM, { mode: 0o4755 });
  fs.linkSync(join(layerPath(lower), "usr/program"), join(layerPath(upper), "usr/program"));
  fs.symlinkSync("/usr/program", join(layerPath(upper), `ő ${"long".repeat(40)}`));
  execFileSync("touch", ["--date=@1000000000.123456789", join(layerPath(upper), "usr")]);
  path = join(scratchFolder(), "toolbox.tar.gz");
  await exportLayers([lower, upper], path, NEVER);
  scratchCache();
});

describe("a frozen toolbox", () => {
  it("comes back with its bytes, links and times, and without set-uid bits", async () => {
    const { sha256 } = await importing();
    const [first, second] = [lower, upper].map((layer) => fs.statSync(join(layerPath(layer), "usr/program")));
    expect(second?.ino).toBe(first?.ino);
    expect((first?.mode ?? 0) & 0o7100).toBe(0o100);
    expect(fs.readFileSync(join(layerPath(upper), "usr/program")).equals(PROGRAM)).toBe(true);
    expect(fs.readlinkSync(join(layerPath(upper), `ő ${"long".repeat(40)}`))).toBe("/usr/program");
    expect(fs.statSync(join(layerPath(upper), "usr"), { bigint: true }).mtimeNs).toBe(1000000000123456789n);
    expect(sha256).toBe(createHash("sha256").update(fs.readFileSync(path)).digest("hex"));
    expect(fs.readdirSync(cache.cachePath("layers"))).toHaveLength(2);
  });

  it("is not written over a file", async () => {
    await expect(exportLayers([lower], path, NEVER)).rejects.toThrow("exists already");
    expect(fs.readdirSync(dirname(path))).toEqual([basename(path)]);
  });

  it("replaces another build of a layer only when told to", async () => {
    await importing();
    const own = join(layerPath(upper), "newer");
    fs.writeFileSync(own, "");
    await expect(importing()).rejects.toThrow("has another build of upper,");
    expect(fs.existsSync(own)).toBe(true);
    const { layers } = await importing({ mayReplace: true });
    expect(layers.map(({ fate }) => fate)).toEqual(["present", "replaced"]);
    expect(fs.existsSync(own)).toBe(false);
  });

  it("gives the layers that fit, and names the quicgap for the others", async () => {
    await expect(importing({ known: [] })).rejects.toMatchObject({
      message: expect.stringContaining("fits this quicgap's recipes: lower, upper"),
      hints: [expect.stringMatching(/^They fit quicgap \d+\.\d+/)],
    });
    const { layers } = await importing({ known: [upper] });
    expect(layers.map(({ fate }) => fate)).toEqual(["unfit", "imported"]);
    expect([lower, upper].map(isBuilt)).toEqual([false, true]);
  });
});

describe("an import leaves nothing of an archive that", () => {
  it.each([0, 0.001, 0.5, 0.99999])("is cut off at %d of its length", async (share) => {
    fs.truncateSync(path, Math.floor(fs.statSync(path).size * share));
    await expectRefusal("it is cut off");
  });

  it("has one bit changed", async () => {
    const bytes = fs.readFileSync(path);
    bytes[100_000] = (bytes[100_000] ?? 0) ^ 1;
    fs.writeFileSync(path, bytes);
    await expectRefusal("is damaged");
  });

  it("ends in good order before its last layer", async () => {
    rewrite((tar) => tar.fill(0, 512 * Math.floor(tar.indexOf("PaxHeaders/upper") / 512)));
    await expectRefusal("the layer upper does not have the files");
  });

  it("is for another architecture", async () => {
    const other = "z".repeat(process.arch.length);
    replaceText(`"${process.arch}"`, `"${other}"`);
    await expectRefusal(`holds programs for ${other}, and this machine is ${process.arch}`);
  });

  it("is of a later format", async () => {
    replaceText('"formatVersion": 1', '"formatVersion": 2');
    await expectRefusal("needs a newer quicgap");
  });

  it("has a path that leads out of its layers", async () => {
    const folder = scratchFolder();
    fs.writeFileSync(join(folder, "plain.tar"), gunzipSync(fs.readFileSync(path)));
    fs.writeFileSync(join(folder, "stray"), "");
    execFileSync("tar", ["-rPf", "plain.tar", "--transform=s,^,../,", "stray"], { cwd: folder });
    rewrite(() => fs.readFileSync(join(folder, "plain.tar")));
    await expectRefusal('"../stray" lies outside its layers');
  });

  it.each([
    ["text", (): Buffer => Buffer.from("some words")],
    ["packed text", (): Buffer => gzipSync("some words".repeat(200))],
    ["another archive", (): Buffer => execFileSync("tar", ["-cz", "-C", scratchFolder(), "."])],
  ])("is %s", async (_what, bytes) => {
    fs.writeFileSync(path, bytes());
    await expectRefusal("is not a toolbox");
  });

  it("is missing", async () => {
    fs.rmSync(path);
    await expectRefusal("there is no such file");
  });

  it("does not fit on the disk", async () => {
    const free = vi.spyOn(cache, "freeDiskBytes").mockReturnValue(PROGRAM.length);
    onTestFinished(() => free.mockRestore());
    await expectRefusal("has 200 kB free", MachineError);
  });
});
