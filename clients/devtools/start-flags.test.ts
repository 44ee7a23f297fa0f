import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { joinedNeeds, type Needs } from "./needs.js";
import { faultsOf, startFlags } from "./start-flags.js";

const WELCOME = { address: "192.0.2.1", publicKeyHash: "aGFzaA==" };
const NOTHING: Needs = { overQuic: [], overTcp: [], discovered: [], isMirror: false, sharesProcess: false };
const BOTH: Needs = {
  ...NOTHING,
  overQuic: ["h3.test:443"],
  overTcp: ["h2.test:443"],
  largeMediaQuota: false,
};

describe("a browser's command line", () => {
  it("serves if it has the printed flags, and not if it lacks any one", () => {
    const needs = fc.record({
      overQuic: fc.subarray(["a.test:443", "b.test:8443"]),
      overTcp: fc.subarray(["c.test:443"]),
      discovered: fc.subarray(["c.test"]),
      isMirror: fc.boolean(),
      sharesProcess: fc.boolean(),
      largeMediaQuota: fc.constantFrom(true, false, undefined),
    });
    fc.assert(
      fc.property(needs, fc.nat(), (each, index) => {
        const flags = startFlags(each, WELCOME);
        expect(faultsOf(["chrome", ...flags], each, WELCOME)).toEqual([]);
        const [left = ""] = flags.splice(index % flags.length, 1);
        expect(faultsOf(flags, each, WELCOME)).toEqual([`without ${left.split("=")[0]}`]);
      }),
      { seed: 1 },
    );
  });

  it.each([
    ["--origin-to-force-quic-on=other.test:443,h3.test:443", []],
    [
      "--origin-to-force-quic-on=h3.test:443,*",
      ["with QUIC forced on h2.test:443, which has to start on TCP"],
    ],
    ["--ignore-certificate-errors-spki-list=b2xk", ["with another --ignore-certificate-errors-spki-list"]],
    ["--host-resolver-rules=MAP *.test 192.0.2.10", ["with another --host-resolver-rules"]],
    ["--disable-quic", ["with --disable-quic"]],
    ["--mse-video-buffer-size-limit-mb=9", ["with --mse-video-buffer-size-limit-mb"]],
  ])("that ends with %s has the faults %j", (last, faults) => {
    expect(faultsOf([...startFlags(BOTH, WELCOME), last], BOTH, WELCOME)).toEqual(faults);
  });

  it("cannot serve cells that contradict each other", () => {
    expect(() => joinedNeeds([BOTH, { ...NOTHING, overTcp: BOTH.overQuic }])).toThrow("told and not told");
    expect(() => joinedNeeds([BOTH, { ...NOTHING, largeMediaQuota: true }])).toThrow("fair and stock");
  });
});
