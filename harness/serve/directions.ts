import { isIP, isIPv6 } from "node:net";
import { shellWord } from "../study/restate.js";
import { authorityOf } from "./sockets.js";

export const AUTHORITY_FILE = "quicgap-authority.crt";
export const HOSTS_FILE = "hosts.txt";

export interface Link {
  readonly title: string;
  readonly url: string;
}

/** All that another machine has to know. `serve --json` prints it. */
export interface Directions {
  /** The index page, by each name. */
  readonly urls: readonly string[];
  readonly sections: readonly { readonly heading: string; readonly links: readonly Link[] }[];
  /** Absent where all has the user's own certificate. */
  readonly authority?: {
    readonly path: string;
    readonly url: string;
    readonly sha256: string;
    readonly publicKeyHash: string;
  };
  readonly chromeFlags: { readonly h2: readonly string[]; readonly h3: readonly string[] };
  /** Absent without mirrors. */
  readonly mirrors?: {
    readonly names: readonly string[];
    readonly curlFlag: string;
    readonly hostsUrl?: string;
  };
}

export interface Reach {
  /** The first is the one that links use. */
  readonly names: readonly string[];
  readonly port: number;
  readonly mirrorNames: readonly string[];
  readonly publicKeyHash: string | undefined;
}

export function urlOf(name: string, port: number, path = ""): string {
  return new URL(`https://${authorityOf(name, port)}/${path}`).href;
}

export function chromeFlags({ names, port, mirrorNames, publicKeyHash }: Reach): Directions["chromeFlags"] {
  const [name = ""] = names;
  const own = isIPv6(name) ? `[${name}]` : name;
  // As in the lab, no request of a mirrored page reaches the real site.
  const rules = `MAP *:443 ${own}:${port},MAP * ${own}`;
  const shared = [
    ...(publicKeyHash ? [`--ignore-certificate-errors-spki-list=${publicKeyHash}`] : []),
    ...(mirrorNames.length > 0 ? [`--host-resolver-rules=${rules}`] : []),
  ];
  // Chrome takes a private authority over QUIC only for a host that is named here, on whatever port.
  const forced = [...names.map((each) => authorityOf(each, port)), ...(mirrorNames.length > 0 ? ["*"] : [])];
  return { h2: [...shared, "--disable-quic"], h3: [...shared, `--origin-to-force-quic-on=${forced.join()}`] };
}

/** Undefined where a hosts file cannot lead to the mirrors: it has no ports, and needs an address. */
export function hostsText({ names, port, mirrorNames }: Reach): string | undefined {
  const address = names.find((name) => isIP(name) !== 0);
  if (port !== 443 || address === undefined || mirrorNames.length === 0) return undefined;
  return mirrorNames.map((name) => `${address} ${name}\n`).join("");
}

/** Each a sentence, and what to type if there is anything. */
export function stepsOf({ authority, chromeFlags, mirrors }: Directions): [string, string?][] {
  const words = (flags: readonly string[]): string => flags.map(shellWord).join(" ");
  const steps: ([string, string?] | undefined)[] = [
    ["Start Chrome with a --user-data-dir of its own, and for HTTP/3 with:", words(chromeFlags.h3)],
    ["For HTTP/2:", words(chromeFlags.h2)],
    authority && [
      `Other clients have to trust this authority, whose SHA-256 is ${authority.sha256}:`,
      authority.url,
    ],
    mirrors && [
      "The mirrors' names have to lead here. Chrome's flags see to that; for curl:",
      mirrors.curlFlag,
    ],
    mirrors &&
      (mirrors.hostsUrl
        ? ["For other clients, add these lines to a hosts file or a DNS server:", mirrors.hostsUrl]
        : ["A hosts file or a DNS server can do it only with --port 443 and an address among the names."]),
  ];
  return steps.filter((step) => step !== undefined);
}
