import { existsSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { packagePath } from "../../../harness/package-root.js";
import { scratchFolder } from "../../../harness/scratch-folder.fixture.js";
import { importHar } from "./har.js";
import { refusalOf, storedBy } from "./stored.fixture.js";

const SITE = "https://site.test/";
const PUBLIC = packagePath("..", "shared", "data", "har");

interface Parts {
  method?: string;
  status?: number;
  headers?: Record<string, string>;
  content?: object;
  response?: object;
  pageref?: string;
}

function entry(
  path: string,
  text?: string,
  { method = "GET", status = 200, pageref, ...parts }: Parts = {},
): object {
  const headers = Object.entries(parts.headers ?? {}).map(([name, value]) => ({ name, value }));
  const content = { mimeType: "text/html", size: Buffer.byteLength(text ?? ""), text, ...parts.content };
  return {
    pageref,
    startedDateTime: "2025-03-01T12:00:00+01:00",
    request: { method, url: new URL(path, SITE).href },
    response: { status, headers, content, ...parts.response },
  };
}

const PAGE = entry("/", "<p>é😀");
const redirect = (from: string, location: string, headers = {}) =>
  entry(from, undefined, { status: 307, headers: { location, ...headers } });
const json = (entries: object[], pages?: object[]) => JSON.stringify({ log: { entries, pages } });

function saved(content: string | Buffer): string {
  const path = join(scratchFolder(), "a.har");
  writeFileSync(path, content);
  return path;
}

const fromFile = (path: string) => storedBy((into) => importHar(path, "a.har", into));
const imported = (...entries: object[]) => fromFile(saved(json(entries)));

test.each<[string, (text: string) => Buffer]>([
  ["UTF-8 with a mark", (text) => Buffer.from(`\ufeff${text}`)],
  ["UTF-16LE", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["UTF-16BE without a mark", (text) => Buffer.from(text, "utf16le").swap16()],
  ["gzip", (text) => gzipSync(text)],
])("a HAR saved as %s reads the same", (_, save) => {
  const mirror = fromFile(saved(save(json([PAGE]))));
  expect(mirror).toMatchObject({
    pages: [SITE],
    recordedAt: "2025-03-01T11:00:00.000Z",
    objects: [{ text: "<p>é😀" }],
  });
});

test("text of another charset is served as UTF-8, and binary data as it was", () => {
  const binary = { mimeType: "image/png", size: 3 };
  const { objects } = imported(
    entry("/", "café", {
      headers: { "Content-Type": "text/html; charset=ISO-8859-1", "Content-Length": "4" },
    }),
    entry("/a", "/wAB", { content: { ...binary, encoding: "base64" } }),
    entry("/b", "/wAB", { content: binary }),
    entry("/c", "\xff\x00\x01", { content: binary }),
  );
  expect(objects[0]).toMatchObject({ text: "café", header: { "content-type": "text/html; charset=utf-8" } });
  expect(objects.slice(1).map(({ content }) => content.toString("hex"))).toEqual([
    "ff0001",
    "ff0001",
    "ff0001",
  ]);
});

test.each<[Parts, number]>([
  [{ headers: { "content-length": "500" }, response: { bodySize: 900 } }, 500],
  [{ response: { bodySize: 600 } }, 600],
  [{ response: { bodySize: 5000 }, content: { compression: 4300 } }, 700],
  [{ response: { bodySize: -1, _transferSize: 1000, headersSize: 200 } }, 800],
])("the size on the wire comes from %j", (parts, bytes) => {
  const headers = { "content-encoding": "br", ...parts.headers };
  expect(imported(entry("/", "a".repeat(5000), { ...parts, headers })).objects).toMatchObject([{ bytes }]);
});

test("of repeated entries the best wins, and a cached one becomes a 200", () => {
  const { objects, missingBodies } = imported(
    PAGE,
    entry("/a", undefined, { status: 0 }),
    entry("/a", "busy", { status: 503 }),
    entry("/a", "cached", { status: 304 }),
    entry("/a", "fresh"),
    entry("/a", "later"),
    entry("/b", "cached", { status: 304 }),
    entry("/a", "posted", { method: "POST" }),
    entry("/a", undefined, { method: "OPTIONS", status: 204 }),
  );
  expect(objects.slice(1).map(({ method, status, text }) => `${method} ${status} ${text}`)).toEqual([
    "GET 200 fresh",
    "GET 200 cached",
    "POST 200 posted",
    "OPTIONS 204 ",
  ]);
  expect(missingBodies).toEqual([]);
});

test("ranges are joined where they cover the whole", () => {
  const part = (path: string, text: string, range: string) =>
    entry(path, text, { status: 206, headers: { "Content-Range": `bytes ${range}/6` } });
  const mirror = imported(
    PAGE,
    part("/a", "cdef", "2-5"),
    part("/b", "abc", "0-2"),
    part("/a", "abc", "0-2"),
  );
  expect(mirror.at(`${SITE}a`)).toMatchObject({
    status: 200,
    text: "abcdef",
    headers: [["content-type", "text/html"]],
  });
  expect(mirror.missingBodies).toEqual([`${SITE}b`]);
});

test("absent and cut-off bodies are missing, and an empty one is not", () => {
  const mirror = imported(
    PAGE,
    entry("/absent", undefined, { content: { size: 9 } }),
    entry("/304", undefined, { status: 304 }),
    entry("/short", "abc", { content: { size: 900 } }),
    entry("/firefox", "a".repeat(2 ** 20)),
    entry("/empty", ""),
  );
  expect(mirror.missingBodies).toEqual(["absent", "304", "short", "firefox"].map((name) => SITE + name));
  expect(mirror.objects.map(({ url }) => url)).toEqual([SITE, `${SITE}empty`]);
});

test("what is not HTTP is left out with a note", () => {
  const urls = ["data:,a", "blob:https://site.test/1", "chrome-extension://abc/a.js", "wss://site.test/"];
  const mirror = imported(...urls.map((url) => entry(url, "a")), entry("/ws", "", { status: 101 }), PAGE);
  expect(mirror.objects).toHaveLength(1);
  expect(mirror.notes).toEqual([expect.stringContaining("data:,a and 4 more")]);
});

test("a page starts at its first redirect that crossed the network", () => {
  const hsts = redirect("http://old.test/", "https://old.test/", { "Non-Authoritative-Reason": "HSTS" });
  expect(imported(hsts, redirect("https://old.test/", SITE), PAGE).pages).toEqual(["https://old.test/"]);
});

test("each distinct page is kept, but a later one without its body is dropped", () => {
  const mirror = imported(
    entry("/", "one", { pageref: "1" }),
    entry("/", undefined, { pageref: "2", status: 304 }),
    entry("/gone", undefined, { pageref: "3", content: { size: 9 } }),
    entry("/two", "two", { pageref: "4" }),
  );
  expect(mirror.pages).toEqual([SITE, `${SITE}two`]);
  expect(mirror.notes).toEqual([expect.stringMatching(/dropped.*gone/)]);
});

test.each([
  [json([]), "no HTTP requests"],
  [json([redirect("/", "/a"), redirect("/a", "/")]), "in a loop"],
  [json([redirect("/", "/a")]), `The body of ${SITE}a`],
  [
    json([entry("/api", "{}", { content: { mimeType: "application/json" } })]),
    "No entry is an HTML document",
  ],
  [
    json([entry("https://ads.test/", "frame", { pageref: "1" })], [{ id: "1", title: SITE }]),
    `The body of ${SITE}`,
  ],
])("a HAR without its page is refused, with how to export one (%#)", (text, cause) => {
  const refusal = refusalOf(() => importHar(saved(text), "a.har", undefined));
  expect(refusal).toContain(cause);
  expect(refusal).toMatch(/Chrome.*Firefox.*WebPageTest/s);
});

test("a file over the limit is refused unread", () => {
  const path = saved("");
  truncateSync(path, 2e9 + 1);
  expect(refusalOf(() => importHar(path, "a.har", undefined))).toContain("the limit for a HAR is 2000 MB");
});

test("public HARs import with their recorded sizes, or are refused for lack of bodies", ({ skip }) => {
  skip(!existsSync(PUBLIC), "the public HARs are not in ../shared/data");
  const chrome = fromFile(join(PUBLIC, "chrome_h2_www.nghttp2.org.har"));
  expect(chrome.pages).toEqual(["https://www.nghttp2.org/"]);
  expect(chrome.objects.find(({ url }) => url.includes("jquery"))).toMatchObject({ bytes: 33018 });
  const firefox = fromFile(join(PUBLIC, "firefox_h2_filamentgroup.com.har"));
  expect(firefox).toMatchObject({ pages: ["https://www.filamentgroup.com/"], missingBodies: [] });
  expect(firefox.objects).toHaveLength(15);
  for (const name of ["wpt_h2_www.nghttp2.org.har", "capture-har_redirect-loop.har"]) {
    expect(refusalOf(() => fromFile(join(PUBLIC, name)))).toContain("lacks the page's own body");
  }
});
