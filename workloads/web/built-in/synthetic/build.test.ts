import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { brotliDecompressSync, crc32, gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../../../harness/scratch-folder.fixture.js";
import { bodyPath, readMirror } from "../../mirror/store.js";
import { buildSynthetic } from "./build.js";
import { planSite } from "./plan.js";
import { paddedPng } from "./png.js";
import { SHAPES, type Shape } from "./shapes.js";

function built(shape: Shape) {
  const folder = join(scratchFolder(), "site");
  buildSynthetic(shape, folder);
  return readMirror(folder);
}

function textsOf(shape: Shape): Map<string, string> {
  const stored = built(shape);
  const texts = new Map<string, string>();
  for (const { url, headers, body = "" } of stored.mirror.objects) {
    const encoding = new Map(headers).get("content-encoding");
    const decode = encoding === "br" ? brotliDecompressSync : gunzipSync;
    texts.set(url, encoding ? decode(readFileSync(bodyPath(stored, body))).toString() : "");
  }
  return texts;
}

const bytesEach = ({ wireBytes, objectCount }: Shape) => wireBytes / objectCount;
const tightest = SHAPES.reduce((a, b) => (bytesEach(a) < bytesEach(b) ? a : b));

describe.each([...SHAPES.slice(0, 2), tightest])("$name", (shape) => {
  test("has the objects and the bytes of its plan", () => {
    const { objects } = built(shape).mirror;
    expect(objects.map(({ url, bytes }) => [url, bytes])).toEqual(
      planSite(shape).map(({ url, wireBytes }) => [url, wireBytes]),
    );
  });

  test("is the same when built again", () => {
    expect(built(shape).mirror).toEqual(built(shape).mirror);
  });

  test("leads from its page to every object exactly once", () => {
    const texts = textsOf(shape);
    const reach = (url: string): string[] => [
      url,
      ...(texts.get(url)?.match(/https:[^"]+/g) ?? []).flatMap(reach),
    ];
    expect(reach(`https://www.${shape.name}.test/`).sort()).toEqual([...texts.keys()].sort());
  });

  test("has scripts that parse, and a page that says it is synthetic and uses every background", () => {
    const texts = textsOf(shape);
    const page = texts.get(`https://www.${shape.name}.test/`);
    expect(page).toMatch(/<title>synthetic.*This page is synthetic/s);
    for (const [url, text] of texts) {
      if (url.endsWith(".js")) expect(() => new Script(text)).not.toThrow();
      for (const [, id] of text.matchAll(/^#(\w+)\{background/gm)) expect(page).toContain(`id="${id}"`);
    }
  });
});

test.each([250, 32_888, 32_889, 1e6])("a picture of %i bytes is a chain of sound PNG chunks", (bytes) => {
  const png = paddedPng("seed", bytes);
  expect(png).toHaveLength(bytes);
  const types = [];
  for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at)) {
    const end = at + 8 + png.readUInt32BE(at);
    expect(png.readUInt32BE(end)).toBe(crc32(png.subarray(at + 4, end)));
    types.push(png.toString("latin1", at + 4, at + 8));
  }
  expect(types.join()).toMatch(/^IHDR,(paDd,)+IDAT,IEND$/);
});
