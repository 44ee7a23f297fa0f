import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../harness/scratch-folder.fixture.js";
import { type FolderOptions, folderFingerprint, importFolder } from "./folder.js";
import { refusalOf, storedBy } from "./stored.fixture.js";

const SITE = "https://www.site.test/";

function tree(files: Record<string, string>): string {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const imported = (path: string, options?: FolderOptions) =>
  storedBy((into) => importFolder(path, "site", into, options));

test("files are served as by an ordinary server, and hidden ones not at all", () => {
  const long = "a".repeat(1000);
  const mirror = imported(
    tree({ "index.html": long, "docs/index.html": "docs", "a.PNG": long, ".git/HEAD": "x" }),
  );
  expect(mirror.pages).toEqual([SITE]);
  expect(mirror.at(SITE)).toMatchObject({
    text: long,
    header: {
      "content-type": "text/html; charset=utf-8",
      "content-encoding": "gzip",
      "cache-control": "max-age=3600",
    },
  });
  expect(mirror.at(`${SITE}a.PNG`)).toMatchObject({ bytes: 1000, header: { "content-type": "image/png" } });
  expect(mirror.at(`${SITE}docs/`)?.text).toBe("docs");
  expect(mirror.at(`${SITE}docs`)).toMatchObject({ status: 301, header: { location: `${SITE}docs/` } });
  expect(mirror.objects).toHaveLength(6);
});

test("awkward names get the URLs that a browser asks for", () => {
  const mirror = imported(tree({ "é 100%#?@2x.html": "a" }));
  expect(mirror.pages).toEqual([`${SITE}%C3%A9%20100%25%23%3F@2x.html`]);
  expect(mirror.at(mirror.pages[0])?.text).toBe("a");
});

test("links are followed inside the folder or the root, and no further", () => {
  const root = tree({ "site/index.html": "page", "site/.env": "hidden", "lib/a.js": "library" });
  const links = {
    in: "index.html",
    up: "../lib/a.js",
    abs: "/lib/a.js",
    self: "self",
    loop: ".",
    env: ".env",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, "site", name));
  const alone = imported(join(root, "site"));
  expect(alone.objects.map(({ text }) => text)).toEqual(["page", "page", "page"]);
  expect(alone.notes).toEqual([expect.stringContaining("abs and 4 more")]);
  const rooted = imported(join(root, "site"), { root });
  expect([rooted.at(`${SITE}up`)?.text, rooted.at(`${SITE}abs`)?.text]).toEqual(["library", "library"]);
  expect(rooted.notes).toEqual([expect.stringContaining("env and 2 more")]);
});

test("the host, the page and the files can be chosen", () => {
  const options = { hostname: "docs.test", page: "b.html", only: (name: string) => name !== "a.html" };
  const url = "https://docs.test/b.html";
  expect(imported(tree({ "a.html": "a", "b.html": "b" }), options)).toMatchObject({
    pages: [url],
    objects: [{ url }],
  });
});

test("a folder with no clear first page, or with too large a file, is refused by name", () => {
  const folder = tree({ "a.html": "a", "b.html": "b" });
  const refusal = () => refusalOf(() => importFolder(folder, "site", undefined));
  expect(refusal()).toContain("site has no index.html\nIts HTML files: a.html, b.html.");
  truncateSync(join(folder, "a.html"), 5e8 + 1);
  expect(refusal()).toContain("a.html, a file of over 500 MB");
});

test("a fingerprint depends on names and content alone", () => {
  const [first, ...others] = [{ a: "1" }, { a: "1", ".b": "1" }, { a: "2" }, { b: "1" }].map((files) =>
    folderFingerprint(tree(files)),
  );
  expect(others.map((other) => other === first)).toEqual([true, false, false]);
});
