import { describe, expect, it } from "vitest";
import { linkOf } from "./link.js";

describe("a link", () => {
  it("has a burst of 1 ms and a queue of two 10 ms round trips", () => {
    expect(linkOf({ link: "1gbit" })).toEqual({
      rateBps: 1e9,
      bdpBytes: 1_250_000,
      burstBytes: 125_000,
      queueBytes: 2_500_000,
    });
  });

  it("has room for whole frames and a first flight however slow it is", () => {
    expect(linkOf({ link: "100kbit" })).toMatchObject({ burstBytes: 2 * 1514, queueBytes: 20 * 1514 });
  });
});
