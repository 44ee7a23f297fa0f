import { describe, expect, it } from "vitest";
import { protocolFactor, protocolLabel, protocolName } from "./protocol.js";

describe("protocol names", () => {
  it("are the same for nginx, curl and browsers", () => {
    expect(["HTTP/2.0", "2", "h2"].map(protocolName)).toEqual(["h2", "h2", "h2"]);
    expect(["HTTP/3.0", "3", "h3"].map(protocolName)).toEqual(["h3", "h3", "h3"]);
    expect(["HTTP/1.1", "1.1", "http/1.1"].map(protocolName)).toEqual(["h1", "h1", "h1"]);
  });

  it.each(["", "0", "h2c", "h3-29", "spdy/3", "32"])("do not take %j for an HTTP version", (stated) => {
    expect(protocolName(stated)).toBe(stated);
    expect(protocolLabel(stated)).toBe(`"${stated}"`);
  });

  it("may be typed as people write them", () => {
    expect(["HTTP/2", "http3", "QUIC"].map((text) => protocolFactor.parse(text))).toEqual(["h2", "h3", "h3"]);
  });
});
