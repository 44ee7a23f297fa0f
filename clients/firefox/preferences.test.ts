import { describe, expect, it } from "vitest";
import type { Protocol } from "../../harness/lab/protocol.js";
import { fakeOrigin } from "../../harness/trial/plugins.fixture.js";
import { userPreferences } from "./preferences.js";

function preferences(protocol: Protocol, folder = "/downloads"): Record<string, unknown> {
  const lines = userPreferences(protocol, [fakeOrigin(1), fakeOrigin(2)], { "browser.download.dir": folder })
    .trimEnd()
    .split("\n");
  return Object.fromEntries(lines.map((line) => JSON.parse(line.replace(/^user_pref\((.*)\);$/, "[$1]"))));
}

describe("Firefox's preferences", () => {
  it("send every origin to HTTP/3 with no fallback, or switch HTTP/3 off", () => {
    expect(preferences("h3")).toMatchObject({
      "network.http.http3.enable": true,
      "network.http.http3.alt-svc-mapping-for-testing": "origin1.test;h3=:443,origin2.test;h3=:443",
      "network.http.http3.backup_timer_delay": 0,
    });
    expect(preferences("h2")["network.http.http3.enable"]).toBe(false);
  });

  it("differ between the protocols in nothing else", () => {
    const others = (protocol: Protocol) =>
      Object.entries(preferences(protocol)).filter(([name]) => !name.startsWith("network.http.http3."));
    expect(others("h3")).toEqual(others("h2"));
  });

  it("keep a folder's name as text", () => {
    const folder = '/a "b"\\c\n';
    expect(preferences("h2", folder)["browser.download.dir"]).toBe(folder);
  });
});
