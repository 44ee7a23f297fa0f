import { describe, expect, it } from "vitest";
import { fakeOrigin } from "../../harness/trial/plugins.fixture.js";
import type { Route } from "../../harness/trial/server.js";
import type { Setup } from "./configuration.js";
import { replaySetup } from "./replay-setup.js";

const ROUTE: Route = { method: "GET", url: "https://origin1.test/secret", status: 200, headers: [] };

function setupOf(routes: readonly Route[], origins = [fakeOrigin(1)]): Setup {
  const replay = { routes, advertisesHttp3: false, isRevisited: false };
  return replaySetup({ link: "1gbit", tuning: "stock" }, origins, replay);
}

const hasRoute = ({ unsaved }: Setup): boolean => [...unsaved.values()].join().includes("/secret");

describe("a replay's configuration", () => {
  it("listens once at an address and port, however many names it has", () => {
    const origins = [
      fakeOrigin(1),
      { ...fakeOrigin(1), hostname: "b.test" },
      { ...fakeOrigin(1), port: 8443 },
    ];
    expect(setupOf([], origins).saved["nginx.conf"]?.match(/(?<=listen ).*(?= quic)/g)).toEqual([
      "192.0.2.1:443",
      "192.0.2.1:8443",
    ]);
  });

  it("keeps routes out of the evidence", () => {
    const setup = setupOf([ROUTE]);
    expect(hasRoute(setup)).toBe(true);
    expect(Object.values(setup.saved).join()).not.toContain("/secret");
  });

  it.each([{ status: 101 }, { status: 600 }, { method: 'GET"' }, { url: "https://origin2.test/secret" }])(
    "leaves out a route with %j",
    (change) => expect(hasRoute(setupOf([{ ...ROUTE, ...change }]))).toBe(false),
  );

  it("gives the fallback origin no routes", () => {
    expect(hasRoute(setupOf([ROUTE], [{ ...fakeOrigin(1), isFallback: true }]))).toBe(false);
  });

  it("refuses a body outside the content folder", () => {
    expect(() => setupOf([{ ...ROUTE, path: "a/../../b" }])).toThrow("below the content folder");
  });
});
