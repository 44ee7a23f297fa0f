import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { SCRATCH } from "../harness/lab/host.js";
import { planLink } from "../harness/lab/link-plan.js";
import { openLocalLab } from "../harness/lab/local/local-lab.js";
import { claimMachine } from "../harness/machine/prepare.js";
import { lineReader, outputOf } from "../harness/process.js";
import { baseLayer } from "../harness/toolbox/layer.js";
import { logWith } from "../harness/trial/server-log.js";
import { nginx } from "../servers/nginx/nginx.js";
import { curlFlags, ON_ONE_CONNECTION, serverTrial } from "../servers/nginx/replay.fixture.js";
import { newFolder } from "./quicgap.fixture.js";

const settings = { link: "1gbit", tuning: "fair" };
const LONG_NAME = `${`${"n".repeat(61)}.`.repeat(4)}tests`;
const [A, OTHER_PORT, SHARED] = ["https://a.test", "https://a.test:8443", `https://${LONG_NAME}`];
const MODIFIED = "Tue, 01 Jan 2019 00:00:00 GMT";
const ODD = `~"';{}\\n$uri\${host}#\\`;
const LONG = "x$".repeat(10_000);
const STATUSES = [201, 206, 301, 302, 308, 400, 404, 408, 418, 444, 494, 499, 500, 599];
const queries = fc.uniqueArray(fc.constantFrom(..."a=1 a=11 a=2 A=1 b=1 b= c d=$ e=.* f=(".split(" ")));
const RECORDED = fc.sample(queries, { seed: 1, numRuns: 12 });

const content = newFolder();
let fileCount = 0;
function route(url, body, more = {}) {
  const path = `${fileCount++} $uri".html`;
  writeFileSync(join(content, path), body);
  return { method: "GET", url, status: 200, headers: [], path, ...more };
}

const ECHOED = [
  ...[`${A}/`, `${A}/case`, `${A}/CASE`, `${A}/%63ase`, `${A}/q?a`, `${A}/q?A`, `${A}/q`, `${A}/q?`],
  ...[
    `${OTHER_PORT}/case`,
    `${SHARED}/case`,
    `${A}//route/0`,
    `${A}/a%2Fb/`,
    `${A}/${ODD.replace("#", "")}?$1"`,
  ],
  ...[`${A}/q?${LONG}1`, `${A}/q?${LONG}2`, `${A}/${LONG}1`, `${A}/${LONG}2?a`, `${A}/${LONG}2?b`],
];
const cached = [
  ["etag", 'W/"v$1"'],
  ["last-modified", MODIFIED],
  ["cache-control", "max-age=5"],
];
const carried = [
  ["set-cookie", "a=1"],
  ["set-cookie", "b=2"],
  ["x-$odd", ODD],
  ["x-text", "é€😀"],
  ["x-long", LONG],
];
const dropped = [
  ["x-nul", "a\0b"],
  ["x-line", "a\r\nb: c"],
  ["no token", "a"],
  [":status", "500"],
  ["connection", "close"],
];
const replaced = ["server", "date", "content-length", "alt-svc", "timing-allow-origin"].map((name) => [
  name,
  "1",
]);
const routes = [
  ...ECHOED.map((url) => route(url, url)),
  ...STATUSES.map((status) => route(`${A}/${status}`, "body", { status, headers: [["location", "/there"]] })),
  ...[200, 204, 302, 404].map((status) => ({
    method: "GET",
    url: `${A}/empty/${status}`,
    status,
    headers: [],
  })),
  ...["POST", "OPTIONS", "PUT"].map((method) => route(`${A}/case`, method, { method })),
  ...RECORDED.map((query, index) => route(`${A}/near?${query.join("&")}`, String(index))),
  { method: "HEAD", url: `${A}/head`, status: 202, headers: [] },
  route(`${A}/cached`, "0123456789", { headers: [...cached, ["content-type", "text/css"]] }),
  route(`${A}/headers`, "body", { headers: [...carried, ...dropped, ...replaced] }),
  route(`${A}/\0\n é`, "encoded"),
];

let machine;
let lab;
let origins;
let server;
let trial;
beforeAll(async () => {
  machine = await claimMachine(
    { say() {}, step: (_title, work) => work(() => {}) },
    new AbortController().signal,
  );
  lab = await openLocalLab();
  await lab.configure(settings, planLink(settings, 1, 1));
  const places = [
    { hostname: "a.test", port: 443 },
    { hostname: "a.test", port: 8443 },
    { hostname: LONG_NAME, port: 443 },
  ];
  origins = await lab.origins({ places, areShared: true });
});
afterAll(async () => {
  await lab?.[Symbol.asyncDispose]();
  machine?.[Symbol.dispose]();
});

async function serve(replay, at = origins) {
  trial = await serverTrial(lab, settings, at);
  server = await nginx.start(trial, content, {
    routes,
    advertisesHttp3: false,
    isRevisited: false,
    ...replay,
  });
}

function start(...argv) {
  return lab.receiver.start({ name: argv[0], account: "receiver", layer: baseLayer, argv });
}

describe.each(["h2", "h3"])("a replay over %s", (protocol) => {
  const curl = (flags, input = "") =>
    outputOf("curl", start("curl", ...curlFlags(protocol, origins), ...flags), input);

  async function fetchAll(urls, ...flags) {
    const output = await curl(["--include", "--write-out", "<end>", ...flags, ...urls]);
    return output
      .split("<end>")
      .slice(0, -1)
      .map((text) => {
        const [head, body] = text.split("\r\n\r\n");
        const [first, ...lines] = head.split("\r\n");
        const headers = lines.map((line) => /^(.+?): (.*)$/.exec(line).slice(1));
        return { status: Number(first.split(" ")[1]), headers, body };
      });
  }
  const fetchOne = async (url, ...flags) => (await fetchAll([url], ...flags))[0];

  beforeAll(() => serve({ advertisesHttp3: true, isRevisited: true }));

  test("tells URLs apart by host, port, case and spelling, and logs them as they were asked for", async () => {
    expect((await fetchAll(ECHOED)).map(({ body }) => body)).toEqual(ECHOED);
    const served = await logWith(
      server,
      ECHOED.map((url) => ({ url })),
    );
    expect(served).toMatchObject(
      ECHOED.map((url) => ({ url, protocol, bodyBytes: url.length, isMissing: false })),
    );
    expect((await fetchOne(`${A}/%00x`)).status).toBe(404);
  });

  test("answers for any name of a shared certificate on one connection", async () => {
    expect((await fetchOne(`${A}/case`, "--header", `Host: ${LONG_NAME}`)).body).toBe(`${SHARED}/case`);
  });

  test("gives any status with its own Location and body", async () => {
    const location = expect.arrayContaining([["location", "/there"]]);
    expect(await fetchAll(STATUSES.map((status) => `${A}/${status}`))).toEqual(
      STATUSES.map((status) => ({ status, body: "body", headers: location })),
    );
    const empty = [200, 204, 302, 404];
    expect(await fetchAll(empty.map((status) => `${A}/empty/${status}`))).toMatchObject(
      empty.map((status) => ({ status, body: "" })),
    );
    const served = await logWith(server, [{ url: `${A}/404` }]);
    expect(served.find(({ url }) => url === `${A}/404`)).toMatchObject({ status: 404, isMissing: false });
  });

  test("matches the method, takes large bodies and cookies, and gives HEAD what GET has", async () => {
    await lab.receiver.writeFile(`${SCRATCH}/upload`, "u".repeat(3e6));
    for (const method of ["POST", "OPTIONS", "PUT"]) {
      const flags = [
        "--request",
        method,
        "--data-binary",
        `@${SCRATCH}/upload`,
        "--header",
        `Cookie: a=${LONG}`,
      ];
      expect(await fetchOne(`${A}/case`, ...flags)).toMatchObject({ status: 200, body: method });
    }
    const heads = await fetchAll([`${A}/cached`, `${A}/head`, `${A}/${LONG}1`, `${A}/none`], "--head");
    expect(heads.map(({ status }) => status)).toEqual([200, 202, 200, 404]);
    expect(heads[0].headers).toContainEqual(["content-length", "10"]);
  });

  test("sends the headers that HTTP can carry, and few of its own", async () => {
    expect((await fetchOne(`${A}/headers`)).headers).toEqual([
      ["server", expect.stringContaining("nginx")],
      ["date", expect.stringContaining("GMT")],
      ["content-length", "4"],
      ...carried,
      ["timing-allow-origin", "*"],
      ["alt-svc", 'h3=":443"; ma=86400'],
      ["accept-ranges", "bytes"],
    ]);
    expect((await fetchOne(`${OTHER_PORT}/none`)).headers).toContainEqual([
      "alt-svc",
      'h3=":8443"; ma=86400',
    ]);
  });

  test.each([
    [304, "", ['If-None-Match: W/"v$1"']],
    [304, "", ['If-None-Match: "other", "v$1"']],
    [304, "", [`If-Modified-Since: ${MODIFIED}`]],
    [200, "0123456789", ['If-None-Match: W/"V$1"', `If-Modified-Since: ${MODIFIED}`]],
    [200, "0123456789", ["If-Modified-Since: Mon, 01 Jan 2018 00:00:00 GMT"]],
    [206, "234", ["Range: bytes=2-4"]],
    [206, "234", ["Range: bytes=2-4", `If-Range: ${MODIFIED}`]],
  ])("gives %i %j with the caching headers for %j", async (status, body, headers) => {
    const response = await fetchOne(`${A}/cached`, ...headers.flatMap((header) => ["--header", header]));
    expect(response).toEqual({ status, body, headers: expect.arrayContaining(cached) });
  });

  test("gives the route that shares the most parameters", async () => {
    const asked = fc.sample(queries, { seed: 2, numRuns: 60 });
    const responses = await fetchAll(asked.map((query) => `${A}/near?${["_=123", ...query].join("&")}`));
    for (const [index, query] of asked.entries()) {
      const counts = RECORDED.map((recorded) => recorded.filter((each) => query.includes(each)).length);
      expect(responses[index].status).toBe(200);
      expect(counts[Number(responses[index].body)]).toBe(Math.max(...counts));
    }
    expect((await fetchOne(`${A}/case?new`)).body).toBe(`${A}/case`);
  });

  test("has an empty 404 for all else, its own locations and files too", async () => {
    const paths = [
      "/Case",
      "/case/",
      "//route/1",
      "/%2Froute/1",
      "/.//route/1",
      "//missing",
      `/${encodeURI(routes[0].path)}`,
      `/${LONG}3`,
    ];
    const urls = [
      ...paths.map((path) => A + path),
      `${OTHER_PORT}/q`,
      `https://${origins.at(-1).hostname}/case`,
    ];
    const headers = expect.arrayContaining([
      ["access-control-allow-origin", "*"],
      ["cache-control", "no-store"],
      ["timing-allow-origin", "*"],
    ]);
    expect(await fetchAll(urls)).toEqual(urls.map(() => ({ status: 404, body: "", headers })));
    expect((await fetchOne(`${A}/case`, "--header", "Host: unknown.test")).status).toBe(404);
    urls.push("https://unknown.test/case");
    const served = await logWith(
      server,
      urls.map((url) => ({ url })),
    );
    expect(served.filter(({ url, isMissing }) => isMissing && urls.includes(url))).toHaveLength(urls.length);
  });

  test("hangs up on an idle connection and goes on serving", async () => {
    // The second transfer waits for its turn, so the connection is idle meanwhile.
    const flags = [
      "--rate",
      "30/m",
      "--write-out",
      "%{stderr}%{num_connects} %{response_code}\n",
      `${A}/case`,
      `${A}/case`,
    ];
    const client = start("curl", ...curlFlags(protocol, origins), ...flags);
    const nextLine = lineReader("curl", client, client.stderr);
    expect(await nextLine()).toBe("1 200");
    await server.hangUp();
    expect(await nextLine()).toBe("1 200");
  });

  test("serves 1,500 of 20,000 routes on one connection, and saves none of them as evidence", async () => {
    const many = Array.from({ length: 20_000 }, (_, index) => ({
      ...routes[0],
      url: index % 2 ? `${A}/many/${index}` : `${A}/many?id=${index}&size=${index % 7}`,
      headers: cached,
    }));
    await serve({ routes: many });
    const urls = [...many.slice(-1499).map(({ url }) => url), `${A}/many?_=1&id=5000`];
    await curl([...ON_ONE_CONNECTION, "--config", "-"], urls.map((url) => `url = ${url}\n`).join(""));
    const served = await logWith(
      server,
      urls.map((url) => ({ url })),
    );
    expect(served.filter(({ status }) => status === 200)).toHaveLength(1500);
    expect(new Set(served.map(({ connection }) => connection)).size).toBe(1);
    expect(trial.evidence.text("nginx.conf").length).toBeLessThan(10_000);
  });
});

test("a TLS session from before a hang-up is resumed", async () => {
  await serve({ isRevisited: true });
  const connect = (flag) => {
    const client = start(
      "openssl",
      "s_client",
      "-connect",
      `${origins[0].address}:443`,
      "-ign_eof",
      flag,
      `${SCRATCH}/session`,
    );
    return outputOf("openssl", client, "GET /case HTTP/1.0\r\nHost: a.test\r\n\r\n");
  };
  expect(await connect("-sess_out")).toContain("New, TLSv1.3");
  await server.hangUp();
  await server.hangUp();
  expect(await connect("-sess_in")).toContain("Reused, TLSv1.3");
});

test("nginx starts with 300 origins, with no routes, and with any text in a route", async () => {
  await serve(
    { routes: [] },
    Array.from({ length: 300 }, (_, index) => ({ ...origins[0], port: 1000 + index })),
  );
  await expect(server.hangUp()).rejects.toThrow("not started for a second visit");
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom(...`${ODD}\0\n?&/ `) }),
  );
  const odd = fc.sample(fc.tuple(text, text, text, fc.constantFrom(1, 100, 1000)), { seed: 3, numRuns: 300 });
  await serve({
    routes: odd.map(([path, name, value, times]) => ({
      ...routes[0],
      url: `${A}/${path.repeat(times)}`,
      headers: [name, "etag", "x"].map((each) => [each, value.repeat(times)]),
    })),
  });
});
