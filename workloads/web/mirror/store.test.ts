import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { InputError } from "../../../harness/errors.js";
import { packagePath } from "../../../harness/package-root.js";
import { scratchFolder } from "../../../harness/scratch-folder.fixture.js";
import { type AddedResponse, bodyPath, isMirror, MirrorBuilder, readMirror } from "./store.js";

const SAMPLE = packagePath("test", "samples-mirrors", "format-1");
const PAGE = "https://www.site.test/";
const FACTS = {
  source: "har",
  recordedAt: "2025-01-01T00:00:00Z",
  pages: [PAGE],
  missingBodies: [],
  notes: [],
} as const;
const ABC: AddedResponse = { method: "get", url: PAGE, status: 200, headers: [], body: Buffer.from("abc") };
// FIPS 180-2, B.1.
const ABC_HASH = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

function built(...responses: AddedResponse[]) {
  const folder = join(scratchFolder(), "new", "site");
  const builder = new MirrorBuilder(folder);
  for (const response of responses) builder.add(response);
  expect(existsSync(folder)).toBe(false);
  builder.finish(FACTS);
  return readMirror(folder);
}

function refusal(folder: string): string {
  try {
    readMirror(folder);
  } catch (error) {
    if (error instanceof InputError) return [error.message, ...error.hints].join("\n");
    throw error;
  }
  return "accepted";
}

test("a stored mirror of format 1 opens whole", () => {
  const stored = readMirror(SAMPLE);
  expect(isMirror(SAMPLE)).toBe(true);
  expect(stored.mirror).toEqual(JSON.parse(readFileSync(join(SAMPLE, "mirror.json"), "utf8")));
  const page = readFileSync(bodyPath(stored, stored.mirror.objects[1]?.body ?? ""));
  expect(gunzipSync(page).toString()).toBe('<script src="https://cdn.site.test/a.js?v=1"></script>');
});

test("the first of a repeated request is kept, without credentials or matters of the connection", () => {
  const dropped = [
    ":status",
    "Set-Cookie",
    "Authorization",
    "X-Auth-Token",
    "Content-Length",
    "Alt-Svc",
    "X-Hop",
    "a b",
  ];
  const headers = [
    ...dropped.map((name) => [name, "1"] as const),
    ["Connection", "x-hop"],
    ["Link", "<a>\n<b>"],
  ] as const;
  const { mirror } = built(
    { ...ABC, url: "https://me:pw@WWW.site.test:443#top", headers },
    { ...ABC, status: 404 },
  );
  expect(mirror.objects).toEqual([
    {
      method: "GET",
      url: PAGE,
      status: 200,
      headers: [
        ["link", "<a>"],
        ["link", "<b>"],
      ],
      body: ABC_HASH,
      bytes: 3,
    },
  ]);
});

test("an unknown coding is stored plain, unless the body is encoded already", () => {
  const headers = [["content-encoding", "dcb"]] as const;
  const { mirror } = built({ ...ABC, headers }, { ...ABC, url: `${PAGE}a`, headers, isEncoded: true });
  expect(mirror.objects).toMatchObject([
    { headers: [], body: ABC_HASH },
    { headers, body: ABC_HASH },
  ]);
  expect(mirror.notes).toEqual([expect.stringContaining("unknown")]);
});

test("a note says when the recorded size is out of reach", () => {
  // Header 10, block 5, trailer 8.
  const { mirror } = built({ ...ABC, headers: [["content-encoding", "gzip"]], wireBytes: 20 });
  expect(mirror.notes).toEqual([expect.stringContaining("23 bytes, 15.0% more")]);
});

test("a discarded mirror leaves nothing, and an existing folder is not replaced", () => {
  const parent = scratchFolder();
  const builder = new MirrorBuilder(join(parent, "site"));
  builder.add(ABC);
  builder.discard();
  expect(readdirSync(parent)).toEqual([]);
  expect(() => new MirrorBuilder(parent).finish(FACTS)).toThrow("cannot write");
});

test.each([
  ['"formatVersion": 1', '"formatVersion": 2', "newer quicgap"],
  [/"body": "\w+"/, '"body": "../mirror.json"', "objects.1.body: not a bare SHA-256"],
  ['"text/html"', '"a\\nb"', "control character"],
  ['"bytes": 26', '"bytes": 27', "26 bytes, not 27"],
  [/\}\s*$/, "", "not JSON"],
])("damage to %s is named", (from, to, expected) => {
  const folder = scratchFolder();
  cpSync(SAMPLE, folder, { recursive: true });
  const file = join(folder, "mirror.json");
  writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
  expect(refusal(folder)).toContain(expected);
});

test("a body that is missing, or is a link, is named", () => {
  const stored = built(ABC);
  rmSync(bodyPath(stored, ABC_HASH));
  expect(refusal(stored.folder)).toContain(`the body of ${PAGE}, is missing`);
  symlinkSync("../mirror.json", bodyPath(stored, ABC_HASH));
  expect(refusal(stored.folder)).toContain("not a plain file");
});
