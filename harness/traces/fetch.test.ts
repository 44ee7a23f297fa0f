import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { scratchCache } from "../scratch-folder.fixture.js";
import { cacheHome } from "../toolbox/cache.js";
import { fetchCollection } from "./fetch.js";
import { libraryPath } from "./library.js";

beforeEach(() => void scratchCache());

const PATHS = Array.from({ length: 20 }, (_, index) => `${index % 2 ? "4G" : "5G"}/trace_${index}`);
const textOf = (path) => `# ${path}\n0 10\n1 20\n`;

/** Serves every file as it should be, but for one that `spoil` answers. */
async function mirror(spoil) {
  const asked = [];
  const server = createServer((request, response) => {
    const path = request.url.replace("/pinned/", "");
    asked.push(path);
    if (spoil && path === "4G/trace_13") spoil(response);
    else response.end(textOf(path));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const collection = {
    name: "city",
    credit: "",
    baseUrl: `http://127.0.0.1:${server.address().port}/pinned/`,
    files: () =>
      PATHS.map((path) => ({ path, sha256: createHash("sha256").update(textOf(path)).digest("hex") })),
  };
  const get = (options) => fetchCollection(collection, { mayReplace: false, onFile() {}, ...options });
  return { get, asked, server };
}

describe("fetching a collection", () => {
  it("stores every file and counts them off", async () => {
    const counts = [];
    const { get } = await mirror();
    expect(await get({ onFile: (count) => counts.push(count) })).toBe("stored");
    for (const path of PATHS) expect(readFileSync(libraryPath(`city/${path}`), "utf8")).toBe(textOf(path));
    expect(counts).toEqual(PATHS.map((_, index) => index + 1));
  });

  it("asks for nothing when the stored copy is intact", async () => {
    const { get, asked } = await mirror();
    await get();
    expect(await get()).toBe("unchanged");
    expect(asked).toHaveLength(PATHS.length);
  });

  it("replaces a changed copy only when told to", async () => {
    const { get } = await mirror();
    await get();
    writeFileSync(libraryPath("city/4G/trace_1"), "edited");
    await expect(get()).rejects.toMatchObject({ exitStatus: 2 });
    expect(await get({ mayReplace: true })).toBe("replaced");
    expect(readFileSync(libraryPath("city/4G/trace_1"), "utf8")).toBe(textOf("4G/trace_1"));
  });

  it.each([
    ["other content", (response) => response.end("0 99\n"), /trace_13 does not match its checksum/],
    ["a missing file", (response) => response.writeHead(404).end(), /trace_13 answered with HTTP status 404/],
    ["a huge file", (response) => response.end(Buffer.alloc(2e6)), /trace_13 is far larger/],
    [
      "a cut-off",
      (response) => response.writeHead(200, { "content-length": 99 }).write("0", () => response.destroy()),
      /trace_13 was cut off/,
    ],
    ["a stall", (response) => response.write("0"), /trace_13 was cut off: timed out/, 2000],
  ])("stores nothing after %s", async (_, spoil, message, timeoutMs) => {
    const { get } = await mirror(spoil);
    await expect(get({ timeoutMs })).rejects.toMatchObject({
      exitStatus: 3,
      message: expect.stringMatching(message),
    });
    expect(readdirSync(cacheHome())).toEqual([]);
  });

  it("says which host it cannot reach", async () => {
    const { get, server } = await mirror();
    await once(server.close(), "close");
    await expect(get()).rejects.toThrow(/cannot reach http:\/\/127\.0\.0\.1:\d+: .*ECONNREFUSED/);
  });
});
