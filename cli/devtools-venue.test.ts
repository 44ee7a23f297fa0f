import { describe, expect, it } from "vitest";
import { devtoolsKind } from "../clients/devtools/venue.js";
import { jobOf } from "../harness/run/job.js";
import { studyFromFlags } from "../harness/study/from-flags.js";
import { schemaOf } from "../harness/trial/catalog.js";
import { catalogFor } from "./catalog.js";

function plan(factors: Record<string, string>, set: string[] = [], options = {}): number {
  const catalog = catalogFor("download", devtoolsKind.venueOf({ receiver: "devtools://phone:9222" }));
  return jobOf(studyFromFlags(schemaOf(catalog), { factors, set, options }), catalog).plan.cells.length;
}

function refusalOf(...study: Parameters<typeof plan>): string {
  try {
    return `${plan(...study)} cells`;
  } catch (error) {
    return [Object(error).message, ...Object(error).hints].join("\n");
  }
}

describe("a study with a browser elsewhere", () => {
  it("has both protocols by default, and the sender's own factors", () => {
    expect(plan({})).toBe(2);
    expect(plan({ "tcp-cc": "cubic,reno", "sender-cpu": "50%" })).toBe(4);
  });

  it.each([
    [{ client: "curl" }, "cannot run curl"],
    [{ protocol: "h1" }, "cannot be held to HTTP/1.1"],
    [{ "browser-download": "manager" }, "on its own disk"],
    [{ direction: "up" }, "cannot upload"],
    [{ duration: "1s" }, "not a duration"],
    [{ "receiver-cpu": "50%" }, "receiver-cpu cannot be set"],
    [{ gro: "off" }, "gro cannot be set"],
    [{ aes: "off" }, "aes cannot be set"],
    [{ link: "10mbit" }, "needs --shape"],
  ])("says why it cannot have %j", (factors, reason) => expect(refusalOf(factors)).toContain(reason));

  it("cannot change the browser's flags, or have extra trials", () => {
    expect(refusalOf({}, ["chromium.udpGro=on"])).toContain("already running");
    expect(refusalOf({}, [], { capture: true })).toContain("a browser elsewhere");
  });
});
