import { expect, it } from "vitest";
import type { Levels } from "../harness/study/factor.js";
import { schemaOf } from "../harness/trial/catalog.js";
import { catalogFor } from "./catalog.js";
import { venueOf } from "./ends.js";

const LINUX = { sender: "vm" };
const IMAGE = { sender: "vm", "vm-image": "/not/read/while/planning" };

function whyNot(ends: Levels, workload: string, settings: Levels): string | undefined {
  const { factors, unsupported } = schemaOf(catalogFor(workload, venueOf(ends)));
  const defaults = factors.flatMap(({ name, defaults: [level] }) =>
    level === undefined || name === "tcp-server" ? [] : [[name, level]],
  );
  return unsupported({ ...Object.fromEntries(defaults), ...settings });
}

it.each([
  [LINUX, "download", { server: "caddy", parallel: "4", offloads: "off", "tcp-cc": "reno" }],
  [LINUX, "requests", {}],
  [LINUX, "video", {}],
  [IMAGE, "download", { gro: "off" }],
  [IMAGE, "requests", {}],
])("%j takes %s with %j", (ends, workload, settings) => {
  expect(whyNot(ends, workload, settings)).toBeUndefined();
});

it.each([
  [LINUX, "tunnel", {}, /tunnels/],
  [LINUX, "download", { via: "datagram" }, /tunnels/],
  [LINUX, "download", { direction: "up" }, /upload/],
  [LINUX, "download", { rivals: "2" }, /rivals/],
  [LINUX, "download", { duration: "5s" }, /duration/],
  [LINUX, "download", { "tcp-cc": "htcp" }, /guest's TCP has no htcp/],
  [IMAGE, "download", { server: "nginx" }, /the image is the server/],
  [IMAGE, "download", { parallel: "2" }, /an image has one/],
  [IMAGE, "download", { "tcp-wmem": "1MB" }, /neither set nor check tcp-wmem/],
  [IMAGE, "video", {}, /keeps no log/],
])("%j says why it cannot do %s with %j", (ends, workload, settings, reason) => {
  expect(whyNot(ends, workload, settings)).toMatch(reason);
});

it("has a guest only as the sender, and its flags only with one", () => {
  expect(() => venueOf({ receiver: "vm" })).toThrow("no lab for --receiver");
  expect(() => venueOf({ "vm-image": "/a" })).toThrow("--vm-image needs --sender vm");
  expect(() => venueOf({ "receiver-h3": "a" })).toThrow("needs --receiver devtools://HOST:PORT");
  expect(() => venueOf({ shape: "eth0" })).toThrow("--shape needs --sender or --receiver");
});
