import { describe, expect, it } from "vitest";
import { prove } from "./proof.js";
import type { Served } from "./server.js";

const a: Served = { url: "https://a.test/f", protocol: "h3", status: 200, bodyBytes: 10, connection: "1" };
const b: Served = { ...a, url: "https://b.test/f", connection: "2" };

function proofOf(client: Served[], server: Served[]) {
  const claim = { protocol: "h3", wanted: [a, b], connectionCount: 2 };
  return prove(claim, { name: "tool", exchanges: client }, { name: "daemon", exchanges: server });
}

describe("a trial's proof", () => {
  it("holds when both ends confirm every file, in any order", () => {
    expect(proofOf([a, b], [b, a])).toEqual({
      witnesses: ["client", "server"],
      observedProtocol: "h3",
      objection: null,
    });
  });

  it.each<[string, Served[]]>([
    ["used HTTP/2 in a trial that asked for HTTP/3", [a, { ...b, protocol: "h2" }]],
    ["has no record of https://b.test/f", [a]],
    ["saw 2 requests for https://b.test/f instead of one", [a, b, b]],
    ["saw status 206 for https://b.test/f", [a, { ...b, status: 206 }]],
    [
      "counted 11 of the 10 bytes of https://a.test/f",
      [
        { ...a, bodyBytes: 11 },
        { ...b, bodyBytes: 9 },
      ],
    ],
  ])("fails when either end alone %s", (objection, seen) => {
    expect(proofOf(seen, [a, b])).toMatchObject({ witnesses: ["server"], objection: `tool ${objection}` });
    expect(proofOf([a, b], seen)).toMatchObject({ witnesses: ["client"], objection: `daemon ${objection}` });
  });

  it("fails when transfers that were to be parallel shared a connection", () => {
    expect(proofOf([a, b], [a, { ...b, connection: "1" }]).objection).toBe(
      "daemon saw 1 connection instead of 2",
    );
  });

  it("lets a client that may ask again do so, on any connection, if one answer was whole", () => {
    const part = { ...a, status: 206 };
    const objectionTo = (server: Served[]) =>
      prove(
        { protocol: "h3", wanted: [part] },
        { name: "tool", exchanges: [part] },
        { name: "daemon", exchanges: server },
      ).objection;
    const cut = { ...part, bodyBytes: 4, connection: "0" };
    expect(objectionTo([cut, part])).toBeNull();
    expect(objectionTo([cut, cut])).toBe("daemon counted 4 of the 10 bytes of https://a.test/f");
    expect(objectionTo([a])).toBe("daemon saw status 200 for https://a.test/f");
    expect(objectionTo([{ ...b, protocol: "h2" }, part])).toMatch(/used HTTP\/2/);
  });

  it("takes a mix of protocols where one was allowed, if both ends agree on each response", () => {
    const mixed = [{ ...a, protocol: "h2" }, b];
    const proofAgainst = (server: Served[]) =>
      prove(
        { protocol: "h3", otherProtocol: "h2", wanted: mixed },
        { name: "tool", exchanges: mixed },
        { name: "daemon", exchanges: server },
      );
    expect(proofAgainst(mixed)).toMatchObject({ objection: null, observedProtocol: "h2+h3" });
    expect(proofAgainst([a, b]).objection).toBe(
      "tool got https://a.test/f over HTTP/2, and daemon did not send it so",
    );
  });

  it("reports a fallback that only the server saw, and no protocol where nobody saw one", () => {
    expect(proofOf([a, b], [a, b, { ...b, protocol: "h2" }]).observedProtocol).toBe("h2");
    expect(proofOf([], [])).toMatchObject({ witnesses: [], observedProtocol: null });
  });
});
