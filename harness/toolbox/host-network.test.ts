import { describe, expect, it } from "vitest";
import { debianMirrors, inheritedAptOptions } from "./host-network.js";

const DEBIAN = "ID=debian\nVERSION_CODENAME=bookworm\n";
const TARGETS = [
  "bookworm-updates http://updates.example.org/debian/",
  "bookworm file:/media/disc/",
  "bookworm https://mirror.example.org/debian/",
  "bookworm-security https://mirror.example.org/debian-security/",
].join("\n");

describe("what a build inherits from the machine", () => {
  it("has apt's proxies and retries, but no hooks, empty branches or files of the host", () => {
    const kept = ['Acquire::http::Proxy "http://proxy.example.org:3128";', 'Acquire::Retries "3";'];
    const dropped = [
      'Acquire::http "";',
      'Acquire::https::Proxy "";',
      'Acquire::http::Proxy-Auto-Detect "/bin/detect";',
      'Acquire::https::mirror.example.org::CaInfo "/etc/ca.pem";',
      'Acquire::Languages "none";',
      'DPkg::Post-Invoke:: "true";',
    ];
    expect(inheritedAptOptions([...dropped, ...kept].join("\n"))).toEqual(kept);
  });

  it("has the network mirrors of the host's own release", () => {
    expect(debianMirrors(DEBIAN, TARGETS, () => "")).toEqual({
      mirror: "https://mirror.example.org/debian",
      securityMirror: "https://mirror.example.org/debian-security",
    });
  });

  it("follows a cloud image's list of mirrors", () => {
    const list = "# http://old.example.org\nhttps://cloud.example.org/debian\tpriority:1\n";
    const read = (path: string): string => (path === "/etc/debian.list" ? list : "");
    expect(debianMirrors(DEBIAN, "bookworm mirror+file:/etc/debian.list/", read).mirror).toBe(
      "https://cloud.example.org/debian",
    );
  });

  it("has no mirror from a system that is only like Debian", () => {
    expect(
      debianMirrors("ID=ubuntu\nID_LIKE=debian\nVERSION_CODENAME=bookworm\n", TARGETS, () => ""),
    ).toEqual({});
  });
});
