import { expect, it } from "vitest";
import { prove } from "../../../harness/trial/proof.js";
import { readLoad } from "../metrics.js";
import { reconcile } from "./reconcile.js";

const A = "https://a.test";
const sight = (path, more = {}) => ({
  url: A + path,
  outcome: "answered",
  protocol: "h3",
  bodyBytes: 10,
  startMs: 1010,
  endMs: 1050,
  ...more,
});
const entry = (path, more = {}) => ({
  url: A + path,
  protocol: "h3",
  status: 200,
  bodyBytes: 10,
  connection: "1",
  ...more,
});

function load(sights, served, isPartial = false) {
  const { objects, account } = reconcile({
    sights,
    served,
    isPartial,
    origins: new Set([A]),
    startMs: 1000,
    loadMs: 1100,
  });
  const proof = prove(
    { ...account, protocol: "h3" },
    { name: "tool", exchanges: account.exchanges },
    { name: "daemon", exchanges: account.served },
  );
  const { values } = readLoad({
    startMs: 1000,
    requestMs: 5,
    firstByteMs: 25,
    loadMs: 100,
    discovers: true,
    objects,
  });
  return { ...values, objection: proof.objection };
}

it("counts what ended by the load event, and what is missing apart from it", () => {
  const sights = [
    sight("/"),
    sight("/gone", { endMs: 1070 }),
    sight("/recorded-404", { endMs: 1060 }),
    sight("/late", { endMs: 1102 }),
    sight("/cached", { outcome: "cached" }),
    sight("/", { outcome: "cached" }),
    sight("/blocked", { outcome: "failed", error: "net::ERR_BLOCKED_BY_CSP" }),
    { ...sight("", { outcome: "failed", error: "net::ERR_CONNECTION_REFUSED" }), url: "https://b.test:81/" },
    { ...sight(""), url: "data:,x" },
  ];
  const served = [
    entry("/"),
    entry("/gone", { isMissing: true, status: 404 }),
    entry("/recorded-404", { status: 404 }),
    entry("/late"),
  ];
  expect(load(sights, served)).toMatchObject({
    objection: null,
    objectCount: 3,
    cachedObjectCount: 1,
    missingObjectCount: 2,
    bodyBytes: 20,
    cdtMs: 60,
    pltMs: 100,
    ttfbMs: 20,
    h3BytesPercent: 100,
  });
});

it.each([
  [/tool used HTTP\/2/, [sight("/", { protocol: "h2" })], [entry("/")]],
  [/daemon used HTTP\/2/, [sight("/")], [entry("/", { protocol: "h2" })]],
  [/daemon counted 9 of the 10/, [sight("/")], [entry("/", { bodyBytes: 9 })]],
  [/daemon has no record/, [sight("/")], []],
])("objects that %s", (objection, sights, served) =>
  expect(load(sights, served).objection).toMatch(objection),
);

it("fails a load in which a connection of the mirror broke", () => {
  expect(() => load([sight("/", { outcome: "failed", error: "net::ERR_QUIC_PROTOCOL_ERROR" })], [])).toThrow(
    /ERR_QUIC/,
  );
});

it("takes from the server what a page is not told, and holds that to the protocol too", () => {
  const sights = [sight("/moved", { outcome: "unknown" }), sight("/same", { outcome: "unknown" })];
  const served = [
    entry("/moved", { status: 302, bodyBytes: 0 }),
    entry("/same", { status: 304, bodyBytes: 0 }),
    entry("/there"),
  ];
  expect(load(sights, served, true)).toMatchObject({ objection: null, objectCount: 3, bodyBytes: 10 });
  expect(load(sights, [...served, entry("/font", { protocol: "h2" })], true).objection).toMatch(
    /daemon used HTTP\/2/,
  );
});

it("leaves out what only the server saw if it was asked for after the load event, by any clock", () => {
  const sights = [sight("/", { outcome: "unknown", requestMs: 1010 })];
  const served = [
    entry("/", { startMs: 50_010 }),
    entry("/font", { startMs: 50_090 }),
    entry("/worker", { startMs: 50_101 }),
  ];
  expect(load(sights, served, true)).toMatchObject({ objectCount: 2, bodyBytes: 20 });
});

it("takes a body that the browser stopped reading at the size that was sent", () => {
  expect(load([sight("/", { bodyBytes: 4 })], [entry("/")])).toMatchObject({
    objection: null,
    bodyBytes: 10,
  });
});

it("takes two requests that overlap and share one response for one object", () => {
  const second = sight("/logo.svg", { startMs: 1040, endMs: 1052, bodyBytes: undefined });
  const served = [entry("/logo.svg")];
  expect(load([sight("/logo.svg"), second], served)).toMatchObject({ objection: null, objectCount: 1 });
  const later = { ...second, startMs: 1051 };
  expect(load([sight("/logo.svg"), later], served).objection).toMatch(/counted 10 of the 0 bytes/);
});
