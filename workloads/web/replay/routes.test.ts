import { expect, it } from "vitest";
import { datedAt, routesOf } from "./routes.js";
import { aliasWriter, servedUrl } from "./urls.js";

const object = (url, status = 200, headers = {}) => ({
  method: "GET",
  url,
  status,
  headers: Object.entries(headers),
  bytes: 0,
});

it.each([
  ["https://a.test/x?y=1", "https://a.test/x?y=1"],
  ["http://a.test/x", "https://a.test/x"],
  ["http://a.test:8080/", "https://a.test:8080/"],
  ["http://a.test:443/", "https://a.test/"],
  ["http://127.0.0.1:8001/x", "https://127-0-0-1-8001.recorded.test/x"],
  ["https://localhost/", "https://localhost.recorded.test/"],
  ["http://[::1]:3000/", "https://1-3000.recorded.test/"],
  ["https://a;b$c.test/", "https://a-b-c-test.recorded.test/"],
])("serves %s as %s", (recorded, served) => expect(servedUrl(recorded)).toBe(served));

it("points links at aliases, and leaves longer ports and names alone", () => {
  const rewrite = aliasWriter(["http://127.0.0.1:80/", "http://127.0.0.1:801/", "https://a.test/"]);
  expect(
    rewrite(
      String.raw`http://127.0.0.1:801/a "http:\/\/127.0.0.1" //127.0.0.1/b http://127.0.0.1:8011 http://127.0.0.10`,
    ),
  ).toBe(
    String.raw`https://127-0-0-1-801.recorded.test/a "https:\/\/127-0-0-1.recorded.test" //127-0-0-1.recorded.test/b http://127.0.0.1:8011 http://127.0.0.10`,
  );
  expect(aliasWriter(["http://a.test/"])).toBeUndefined();
});

it.each([
  ["to https", [object("http://a.test/", 301, { location: "https://a.test/" }), object("https://a.test/")]],
  ["to http", [object("https://a.test/", 302, { location: "http://a.test/" }), object("http://a.test/")]],
])("drops a redirect %s, which would lead to itself", (_, objects) => {
  expect(routesOf(objects)).toMatchObject([{ url: "https://a.test/", status: 200 }]);
});

it("has documents upgrade their requests only where something was recorded without TLS", () => {
  const page = object("https://a.test/", 200, { "content-type": "text/html" });
  const data = object("http://b.test/d", 200, {
    "content-type": "application/json",
    "access-control-allow-origin": "http://a.test",
  });
  expect(routesOf([page])[0].headers).toEqual(page.headers);
  expect(
    routesOf([page, data])
      .slice(0, 2)
      .map(({ headers }) => headers.at(-1)),
  ).toEqual([
    ["content-security-policy", "upgrade-insecure-requests"],
    ["access-control-allow-origin", "https://a.test"],
  ]);
});

it.each([
  ["Wed, 01 Jan 2020 01:00:00 GMT", "Tue, 01 Jan 2030 01:00:00 GMT"],
  ["0", "0"],
])("moves the expiry %s with the date", (expires, moved) => {
  const route = object("https://a.test/", 200, { date: "Wed, 01 Jan 2020 00:00:00 GMT", expires });
  expect(datedAt(route, 0, Date.UTC(2030, 0, 1)).headers).toEqual([["expires", moved]]);
});

it("answers the preflight of a cross-origin call, unless one was recorded", () => {
  const call = {
    ...object("https://a.test/api", 200, { "access-control-allow-origin": "https://b.test" }),
    method: "PUT",
  };
  const statuses = (objects) => routesOf(objects).map(({ method, status }) => `${method} ${status}`);
  expect(statuses([call])).toEqual(["PUT 200", "OPTIONS 204"]);
  expect(statuses([call, { ...call, method: "OPTIONS", status: 403 }])).toEqual(["PUT 200", "OPTIONS 403"]);
  expect(statuses([{ ...call, headers: [] }])).toEqual(["PUT 200"]);
});
