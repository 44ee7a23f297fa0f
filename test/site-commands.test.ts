import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { processTree } from "../bench/process-tree.js";
import { parseSiteList } from "../cli/site-sources.js";
import { spawnLocal } from "../harness/process.js";
import { enterLayer } from "../harness/toolbox/container.js";
import { nginx } from "../servers/nginx/nginx.js";
import { COOKIE, LATIN_1_TEXT, PASSWORD, startLiveSite } from "./live-site.fixture.js";
import { newFolder, QUICGAP, readJson, startProgram, until } from "./quicgap.fixture.js";

const data = newFolder();
const sites = join(data, "quicgap", "sites");
let live;

function start(words, env = {}) {
  return startProgram([...QUICGAP, "site", ...words], {
    env: { ...process.env, XDG_DATA_HOME: data, ...env },
  });
}
const site = (...words) => start(words).done;
const mirrorOf = (name) => readJson(sites, name, "mirror.json");

async function add(...words) {
  const { status, stdout, stderr } = await site("add", ...words);
  expect(status, stderr).toBe(0);
  return stdout;
}

function folderSite(parent, name, text = "<h1>Hello</h1>") {
  mkdirSync(join(parent, name));
  writeFileSync(join(parent, name, "index.html"), text);
  return join(parent, name);
}

async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

function everythingIn(name) {
  const files = readdirSync(join(sites, name), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  return files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1")).join("");
}

beforeAll(async () => {
  live = await startLiveSite();
});
afterAll(() => live[Symbol.asyncDispose]());

describe("a recording of three origins", () => {
  let printed;
  let mirror;
  let served;
  const objectAt = (part) => mirror.objects.find(({ url }) => url.includes(part));
  const bodyAt = (part) => readFileSync(join(sites, "shop", "bodies", objectAt(part).body));
  const keys = (all) => new Set(all.map(({ method, url }) => `${method} ${url}`));

  beforeAll(async () => {
    printed = await add(live.url, "--name", "shop");
    mirror = mirrorOf("shop");
    served = [...live.requests];
  });

  test("has what the servers were asked for, and a second visit asks for the same", () => {
    expect(keys(mirror.objects)).toEqual(keys(served));
    expect(mirror.objects.map(({ method }) => method)).toEqual(expect.arrayContaining(["OPTIONS", "POST"]));
    expect(mirror).toMatchObject({ source: "recording", pages: [live.url], missingBodies: [] });
    expect(mirror.objects[0]).toMatchObject({
      status: 302,
      headers: expect.arrayContaining([["location", "/home?lang=en"]]),
    });
    expect(objectAt("/echo").url).toContain(`&t=${Date.parse(mirror.recordedAt)}`);
    expect(served.filter(({ url }) => url.includes("/app.js"))).toHaveLength(2);
  });

  test("keeps each body's charset, coding and size on the wire", () => {
    expect(bodyAt("latin-1")).toEqual(LATIN_1_TEXT);
    expect(gunzipSync(bodyAt("style.css")).toString()).toContain("background");
    expect(brotliDecompressSync(bodyAt("app.js")).toString()).toContain("The script ran.");
    for (const { method, url, bytes } of mirror.objects) {
      const { sentBytes } = served.find((request) => request.method === method && request.url === url);
      // The stylesheet comes in chunks, whose framing is counted with it.
      expect(Math.abs(bytes - sentBytes), url).toBeLessThanOrEqual(
        url.includes("style.css") ? 16 : sentBytes / 100,
      );
    }
  });

  test("stores no cookie, though the site got it back", () => {
    expect(served.some(({ headers }) => headers.cookie === COOKIE)).toBe(true);
    expect(everythingIn("shop")).not.toContain("cookie-secret");
  });

  test("prints the protocols, the missing bodies and how to load it", () => {
    expect(printed).toMatch(/HTTP\/1\.1 +10 +10\n/);
    expect(printed).toMatch(/HTTP\/1\.1 +HTTP\/1\.1 +http:\S+\/framed\.svg/);
    expect(printed).toMatch(/3 origins, 11 objects, .* 0 missing bodies/);
    expect(printed).toContain("quicgap web --site shop");
  });

  test("is listed, with the built-in sites in a few lines", async () => {
    const { stdout } = await site("list");
    expect(stdout).toMatch(/shop +recording +1 +3 +11 /);
    expect(stdout.split("\n").length).toBeLessThan(30);
    expect(JSON.parse((await site("list", "--json")).stdout).sites).toMatchObject([
      { name: "shop", objectCount: 11 },
    ]);
  });

  test("is replaced only with --force, and only by a site that loads", async () => {
    expect(await site("add", live.url, "--name", "shop")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--force"),
    });
    const failed = await site("add", `${live.url}gone`, "--name", "shop", "--force");
    expect(failed).toMatchObject({ status: 2, stderr: expect.stringContaining("status 404") });
    expect(mirrorOf("shop")).toEqual(mirror);
    expect(await add(folderSite(newFolder(), "shop"), "--force")).toContain("Replaced shop");
  });
});

test("credentials in the URL open the site, and are neither stored nor printed", async () => {
  const { status, stdout, stderr } = await site(
    "add",
    `${live.url.replace("//", `//me:${PASSWORD}@`)}private`,
    "--name",
    "private",
  );
  expect(status, stderr).toBe(0);
  expect(mirrorOf("private").objects.map(({ status }) => status)).toEqual([200, 200]);
  for (const secret of [PASSWORD, btoa(`me:${PASSWORD}`)])
    expect(stdout + stderr + everythingIn("private")).not.toContain(secret);
});

test("a body whose connection breaks is missing, not stored in part", async () => {
  const { missingBodies } = JSON.parse(await add(`${live.url}flaky`, "--json"));
  expect(missingBodies).toEqual([`${live.url}broken`]);
});

test("a HAR is added under its file's name", async () => {
  const path = join(newFolder(), "saved page.har");
  const content = { mimeType: "text/html", size: 5, text: "Hello" };
  const entry = {
    startedDateTime: "2026-01-01T00:00:00Z",
    request: { method: "GET", url: "https://saved.test/", headers: [] },
    response: { status: 200, headers: [{ name: "content-type", value: "text/html" }], content },
  };
  writeFileSync(path, JSON.stringify({ log: { version: "1.2", entries: [entry] } }));
  expect(await add(path)).toContain("Added saved-page: 1 page, 1 origin, 1 object, 5 B");
});

test("streams that never end are missing bodies", async () => {
  const { missingBodies } = JSON.parse(await add(`${live.url}streams`, "--timeout", "2s", "--json"));
  expect(missingBodies.sort()).toEqual([`${live.url}endless`, `${live.url}events`]);
});

test("Ctrl-C leaves no process and no half mirror", async () => {
  const before = readdirSync(sites);
  live.requests.length = 0;
  const run = start(["add", `${live.url}endless`]);
  await until(() => live.requests.length > 0);
  const tree = processTree(run.pid);
  process.kill(run.pid, "SIGINT");
  expect((await run.done).status).toBe(130);
  await until(() => tree.every(({ pid }) => !existsSync(`/proc/${pid}/fd/0`)));
  expect(readdirSync(sites)).toEqual(before);
});

test.each(["../out", ".hidden", "a,b", "sample"])("%s cannot name a site", async (name) => {
  expect(await site("add", live.url, "--name", name)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("cannot name"),
  });
});

describe("a list", () => {
  test.each([
    ["comments and CRLF", Buffer.from("\ufeff# top\r\na.test # first\r\n\r\nhttp://b.test/?x=1,2\r\na.test")],
    ["UTF-16", Buffer.from("\ufeffa.test\nhttp://b.test/?x=1,2", "utf16le")],
  ])("may have %s", (_, bytes) => expect(parseSiteList(bytes)).toEqual(["a.test", "http://b.test/?x=1,2"]));

  test.each([
    "1,a.test\n2,b.test",
    'rank,domain\n"1","a.test"\n2,b.test,7',
    "origin,rank\na.test,1000\nb.test,1000",
  ])("may be the CSV %j", (text) => expect(parseSiteList(Buffer.from(text))).toEqual(["a.test", "b.test"]));

  test("goes on past sites that fail, and tries only those again", async () => {
    const folder = newFolder();
    const list = join(folder, "top.txt");
    folderSite(folder, "docs");
    writeFileSync(
      list,
      [
        `http://127.0.0.1:${await freePort()}`,
        `${live.url}download`,
        "./later",
        `${live.url}plain`,
        "docs",
      ].join("\n"),
    );
    const first = await site("add", list);
    expect(first.status).toBe(1);
    expect(first.stdout).toMatch(/3 sites failed.*refused.*a download.*no such file.*--site top/s);
    expect(readdirSync(join(sites, "top"))).toHaveLength(2);

    folderSite(folder, "later");
    writeFileSync(list, ["./later", `${live.url}plain`, "docs"].join("\n"));
    const second = JSON.parse(await add(list, "--json"));
    expect(second.sites.map(({ outcome }) => outcome)).toEqual(["added", "kept", "kept"]);
  });
});

test("a site with its own certificate is refused unless trusted, and has HTTP/3 on the second visit", async () => {
  const [folder, port] = [newFolder(), await freePort()];
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -keyout key.pem -out cert.pem";
  execFileSync(
    "openssl",
    [...request.split(" "), "-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"],
    { cwd: folder, stdio: "ignore" },
  );
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; pid /tmp/pid; error_log stderr notice; events {}
    http {
      access_log off; ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path /tmp;`).join(" ")}
      server {
        listen 127.0.0.1:${port} ssl; listen 127.0.0.1:${port} quic; http2 on;
        ssl_certificate cert.pem; ssl_certificate_key key.pem;
        add_header alt-svc 'h3=":${port}"'; default_type text/html; return 200 Hello;
      }
    }`,
  );
  const argv = ["/opt/nginx/sbin/nginx", "-e", "stderr", "-c", "/content/nginx.conf"];
  const server = spawnLocal(enterLayer({ layer: nginx.layer({}), argv }, ["--ro-bind", folder, "/content"]));
  onTestFinished(() => server[Symbol.asyncDispose]());
  await until(() => server.log().includes("RLIMIT_NOFILE"));

  const url = `https://127.0.0.1:${port}/`;
  expect(await site("add", url)).toMatchObject({ status: 2, stderr: expect.stringContaining("--insecure") });
  const sightings = [{ url, firstVisit: "h2", secondVisit: "h3" }];
  expect(JSON.parse(await add(url, "--insecure", "--json")).sightings).toEqual(sightings);
  const trusted = await start(["add", `127.0.0.1:${port}`, "--force", "--json"], {
    SSL_CERT_FILE: join(folder, "cert.pem"),
  }).done;
  expect(trusted.status, trusted.stderr).toBe(0);
  expect(JSON.parse(trusted.stdout).sightings).toEqual(sightings);
});
