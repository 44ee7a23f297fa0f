import { expect, test } from "vitest";
import { discloseLink, linkWarnings } from "./disclose-link.js";
import { linkOf } from "./link.js";

test("a link is disclosed with its defaults worked out", () => {
  const settings = {
    link: "80mbit",
    rtt: "40ms",
    loss: "1%",
    "loss-burst": "3",
    reorder: "2%",
    uplink: "8mbit",
  };
  expect(discloseLink(settings).notes).toEqual([
    "Link 80 Mbit/s: round trip 40 ms, loss 1% in runs of 3, 2% reordered by 1 ms, queue 800000 bytes, burst 5514 bytes, MTU 1500, uplink 8 Mbit/s.",
  ]);
});

test("a trace draws a warning only when it has no delay", () => {
  expect(linkWarnings(linkOf({ link: "5g-walking-1" }))).toEqual([]);
  expect(linkWarnings(linkOf({ link: "5g-walking-1", rtt: "0ms" }))).toEqual([
    expect.stringContaining("A trace runs with no delay"),
  ]);
});
