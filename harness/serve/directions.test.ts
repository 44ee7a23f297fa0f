import { expect, it } from "vitest";
import { chromeFlags, hostsText } from "./directions.js";
import { indexPage } from "./index-page.js";

const reach = { names: ["2001:db8::1"], port: 443, mirrorNames: ["a.example"], publicKeyHash: "HASH" };

it("gives Chrome an IPv6 address in brackets, and a hosts file one without", () => {
  expect(chromeFlags(reach).h3).toContain(
    "--host-resolver-rules=MAP *:443 [2001:db8::1]:443,MAP * [2001:db8::1]",
  );
  expect(hostsText(reach)).toBe("2001:db8::1 a.example\n");
});

it("has no hosts file for another port, or without an address", () => {
  expect(hostsText({ ...reach, port: 8443 })).toBeUndefined();
  expect(hostsText({ ...reach, names: ["box.example"] })).toBeUndefined();
});

it("keeps a site's name and URL as text on the index page", () => {
  const offers = [{ title: "<img src=x>", url: 'https://a.example/"onclick="x' }];
  const page = indexPage([{ heading: "Mirrors", offers }], {
    urls: [],
    sections: [],
    chromeFlags: chromeFlags(reach),
  });
  expect(page).toContain('<a href="https://a.example/&quot;onclick=&quot;x">&lt;img src=x&gt;</a>');
});
