import { execFileSync } from "node:child_process";
import { createCipheriv } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import puppeteer from "puppeteer-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { allProcesses, processTree } from "../bench/process-tree.js";
import { buildOf } from "../clients/chromium/launch.js";
import { cachePath } from "../harness/toolbox/cache.js";
import { enterLayer } from "../harness/toolbox/container.js";
import { baseLayer } from "../harness/toolbox/layer.js";
import { ffmpegLayer } from "../workloads/video/ladder/encode.js";
import { newFolder, QUICGAP, quicgap, start, startProgram, until, withoutRoot } from "./quicgap.fixture.js";
import { curl, freePort, PROTOCOLS, privateNetwork } from "./serve.fixture.js";

const PAGE = '<!doctype html><title>The shop</title><script src="https://cdn.other.example/a.js"></script>';
const SCRIPT = 'document.title += " is open"';

function shopHar() {
  const entry = (url, mimeType, text) => ({
    pageref: "page",
    startedDateTime: "2026-01-01T00:00:00Z",
    request: { method: "GET", url, headers: [] },
    response: {
      status: 200,
      headers: [{ name: "content-type", value: mimeType }],
      content: { mimeType, text },
    },
  });
  const entries = [
    entry("https://shop.example/", "text/html", PAGE),
    entry("https://cdn.other.example/a.js", "text/javascript", SCRIPT),
  ];
  const path = join(newFolder(), "shop.har");
  writeFileSync(path, JSON.stringify({ log: { version: "1.2", pages: [{ id: "page" }], entries } }));
  return path;
}

async function ready(run) {
  const ended = run.done.then(({ status, stderr }) => Promise.reject(new Error(`exit ${status}\n${stderr}`)));
  await Promise.race([ended, until(() => run.output.stdout.endsWith("}\n"))]);
  return { ...run, directions: JSON.parse(run.output.stdout) };
}

async function serve(words, ...more) {
  const port = await freePort();
  return {
    port,
    ...(await ready(start(`serve --json --listen 127.0.0.1 --port ${port} ${words}`, ...more))),
  };
}

function stop(run) {
  process.kill(run.pid, "SIGINT");
  return run.done;
}

function inLayer(layer, folder, ...argv) {
  const [program, ...args] = enterLayer({ layer, argv }, ["--bind", folder, "/scratch"]);
  return execFileSync(program, args, { encoding: "utf8", stdio: "pipe" });
}

describe("a server of a file, a ladder and a mirror", () => {
  let server;
  let authority;
  const urlsOf = (wanted) =>
    server.directions.sections.find(({ heading }) => heading === wanted).links.map(({ url }) => url);

  beforeAll(async () => {
    server = await serve("--size 300kB --ladder 300kbit --duration 16s --site", shopHar());
    authority = readFileSync(server.directions.authority.path, "utf8");
  });
  afterAll(() => server && stop(server));

  describe.each(PROTOCOLS)("over HTTP/%s", (version, flag) => {
    test("gives every byte of the file, and logs the protocol", async () => {
      const got = await curl(authority, flag, urlsOf("Files")[0]);
      expect(got).toMatchObject({ version, status: 200 });
      const stream = createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16));
      expect(got.body.equals(stream.update(Buffer.alloc(300_000)))).toBe(true);
      await until(() => server.output.stderr.includes(`HTTP/${version}.0 200 300000 bytes`));
    });

    test("gives a video whose time runs on beyond the encoded loop", async () => {
      const manifestUrl = urlsOf("Videos")[1];
      const manifest = await curl(authority, flag, manifestUrl);
      expect(manifest).toMatchObject({ version, status: 200, type: "application/dash+xml" });
      const parts = [];
      for (const name of ["init.mp4", "6.m4s", "7.m4s", "8.m4s"])
        parts.push((await curl(authority, flag, new URL(`300000/${name}`, manifestUrl).href)).body);
      const folder = newFolder();
      writeFileSync(join(folder, "video.mp4"), Buffer.concat(parts));
      const probe = ["ffprobe", "-show_entries", "packet=dts_time", "-of", "csv=p=0", "/scratch/video.mp4"];
      const timesS = inLayer(ffmpegLayer, folder, ...probe)
        .trim()
        .split("\n")
        .map(Number);
      expect(timesS).toHaveLength(6 * 30);
      for (const [frame, timeS] of timesS.entries()) expect(timeS).toBeCloseTo(10 + frame / 30, 3);
    });

    test("gives each origin of the mirror under its own name", async () => {
      const get = (url) => curl(authority, flag, ...server.directions.mirrors.curlFlag.split(" "), url);
      expect(urlsOf("Mirrors")).toEqual(["https://shop.example/"]);
      const page = await get("https://shop.example/");
      expect(page).toMatchObject({ version, status: 200 });
      expect(String(page.body)).toBe(PAGE);
      expect(String((await get("https://cdn.other.example/a.js")).body)).toBe(SCRIPT);
      expect((await get("https://shop.example/a.js")).status).toBe(404);
    });

    test("is reached by a Chromium with the printed flags, which plays the video to its end", async () => {
      const { layer, binary } = buildOf({});
      const flags = [
        "--no-sandbox",
        "--no-proxy-server",
        "--user-data-dir=/tmp/profile",
        "--remote-debugging-port=0",
      ];
      const argv = [binary, ...flags, ...server.directions.chromeFlags[`h${version}`]];
      const run = startProgram(enterLayer({ layer, argv }));
      onTestFinished(() => void process.kill(run.pid, "SIGKILL"));
      const [browserWSEndpoint] = await until(() => /ws:\S+(?=\n)/.exec(run.output.stderr));
      const page = await (await puppeteer.connect({ browserWSEndpoint })).newPage();
      const protocols = () =>
        page.evaluate(() => performance.getEntries().flatMap((entry) => entry.nextHopProtocol || []));

      await page.goto(server.directions.urls[0]);
      expect(await page.$eval("#protocol", (element) => element.textContent)).toBe(`h${version}`);
      await Promise.all([page.waitForNavigation(), page.click('a[href$=".html"]')]);
      await page.$eval("video", (video) => Object.assign(video, { playbackRate: 8, defaultPlaybackRate: 8 }));
      await page.waitForFunction(() => document.querySelector("video").ended, { timeout: 120_000 });
      expect(await page.$eval("video", (video) => video.buffered.end(0))).toBeCloseTo(16, 0);

      await page.goto("https://shop.example/");
      expect(await page.title()).toBe("The shop is open");
      expect(new Set(await protocols())).toEqual(new Set([`h${version}`]));
    });
  });

  test("hands out its authority, and lists no folder", async () => {
    expect(String((await curl(undefined, server.directions.authority.url)).body)).toBe(authority);
    expect((await curl(authority, new URL(".", urlsOf("Videos")[1]).href)).status).toBe(403);
  });

  test("refuses a second server on its port, and goes on", async () => {
    const second = await quicgap(`serve --size 1kB --listen 127.0.0.1 --port ${server.port}`);
    expect(second).toMatchObject({ status: 3, stderr: expect.stringContaining("another program has it") });
    expect((await curl(authority, urlsOf("Files")[0])).status).toBe(200);
  });
});

test("serves under the user's own certificate, and leaves nothing behind at Ctrl-C", async () => {
  const folder = newFolder();
  const request =
    "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=own -addext subjectAltName=DNS:files.example";
  inLayer(
    baseLayer,
    folder,
    ...request.split(" "),
    "-keyout",
    "/scratch/key.pem",
    "-out",
    "/scratch/cert.pem",
  );
  const server = await serve(
    "--size 1kB --tuning stock --cert",
    join(folder, "cert.pem"),
    "--key",
    join(folder, "key.pem"),
  );
  const { urls, authority } = server.directions;
  expect([urls, authority]).toEqual([[`https://files.example:${server.port}/`], undefined]);
  for (const [version, flag] of PROTOCOLS) {
    const resolve = ["--resolve", `files.example:${server.port}:127.0.0.1`];
    const got = await curl(readFileSync(join(folder, "cert.pem")), flag, ...resolve, `${urls[0]}1000.bin`);
    expect(got).toMatchObject({ version, status: 200 });
  }
  const pids = processTree(server.pid).map(({ pid }) => pid);
  expect((await stop(server)).status).toBe(0);
  await until(() => !allProcesses().some(({ pid }) => pids.includes(pid)));
  expect(readdirSync(cachePath("served"))).not.toContain(`127.0.0.1-${server.port}`);
});

test.skipIf(withoutRoot)("as root it takes port 443, where a hosts file leads to the mirrors", async () => {
  const { enter, curl } = await privateNetwork("192.0.2.1");
  const server = await ready(startProgram([...enter, ...QUICGAP, "serve", "--json", "--site", shopHar()]));
  onTestFinished(() => stop(server));
  const { urls, mirrors, authority } = server.directions;
  const fetch = async (...args) =>
    String((await curl(readFileSync(authority.path), "--http3-only", ...args)).body);
  expect(urls).toContain("https://192.0.2.1/");
  expect(await fetch(mirrors.hostsUrl)).toBe("127.0.0.1 shop.example\n127.0.0.1 cdn.other.example\n");
  expect(await fetch("--resolve", "shop.example:443:127.0.0.1", "https://shop.example/")).toBe(PAGE);
});
