import { QUOTA_FLAG } from "../chromium/launch.js";
import type { Needs } from "./needs.js";

/** What a browser has to be told of the lab. */
export interface Welcome {
  readonly address: string;
  readonly publicKeyHash: string;
}

/** Without it a browser does not tell its command line. */
export const AUTOMATION_FLAG = "--enable-automation";
const FORCED = "--origin-to-force-quic-on";
const RULES = "--host-resolver-rules";

function split(flag: string): [name: string, value: string] {
  const [name = "", ...rest] = flag.split("=");
  return [name, rest.join("=")];
}

/** The rule for the lab's own names leaves the user's other tabs on the Internet. A mirror's page must reach none of it. */
function resolverRule(isMirror: boolean, { address }: Welcome): string {
  return `MAP ${isMirror ? "*" : "*.test"} ${address}`;
}

export function startFlags(needs: Needs, welcome: Welcome): string[] {
  const forced = [
    ...needs.overQuic,
    // Naming a host lets QUIC use a certificate of the lab's. With a port that is never used, it does only that.
    ...needs.discovered.map((host) => `${host}:1`),
  ];
  // A page also asks for names that its mirror lacks, and these must not go over TCP.
  const isEvery = needs.isMirror && needs.overTcp.length === 0;
  return [
    AUTOMATION_FLAG,
    `--ignore-certificate-errors-spki-list=${welcome.publicKeyHash}`,
    `${RULES}=${resolverRule(needs.isMirror, welcome)}`,
    ...(forced.length > 0 ? [`${FORCED}=${[...forced, ...(isEvery ? ["*"] : [])].join()}`] : []),
    "--no-proxy-server",
    "--disable-background-networking",
    // The sender's address is a private one, which a page may otherwise not fetch from.
    "--disable-features=LocalNetworkAccessChecks",
    // Each blank tab then has connections and TLS sessions of its own, even in the user's profile.
    "--enable-features=PartitionConnectionsByNetworkIsolationKey",
    ...(needs.largeMediaQuota ? [QUOTA_FLAG] : []),
    ...(needs.sharesProcess ? ["--disable-site-isolation-trials"] : []),
  ];
}

/** What is wrong with a browser's command line, as ends of the sentence "It was started ...". */
export function faultsOf(argv: readonly string[], needs: Needs, welcome: Welcome): string[] {
  // Of a flag that is given twice, the last counts.
  const given = new Map(argv.map(split));
  const itemsOf = (name: string): string[] => (given.get(name) ?? "").split(",");
  const holds = (name: string, value: string): boolean =>
    name === RULES
      ? given.get(name) === value
      : value.split(",").every((item) => itemsOf(name).includes(item));
  const lacking = startFlags(needs, welcome)
    .map(split)
    .flatMap(([name, value]) => {
      if (!given.has(name)) return [`without ${name}`];
      return value === "" || holds(name, value) ? [] : [`with another ${name}`];
    });
  const harmful = [
    ...(needs.overQuic.length + needs.discovered.length > 0 ? ["--disable-quic"] : []),
    ...(needs.overTcp.length > 0 ? ["--disable-http2"] : []),
    ...(needs.largeMediaQuota === false ? [split(QUOTA_FLAG)[0]] : []),
  ];
  const wrong = needs.overTcp.find((origin) => itemsOf(FORCED).some((item) => [origin, "*"].includes(item)));
  return [
    ...lacking,
    ...harmful.filter((name) => given.has(name)).map((name) => `with ${name}`),
    ...(wrong === undefined ? [] : [`with QUIC forced on ${wrong}, which has to start on TCP`]),
  ];
}

/** Double quotes mean the same to sh, cmd, PowerShell and Android's file of flags. */
export function flagsText(flags: readonly string[]): string {
  return flags.map((flag) => (/^[\w=.:+/-]+$/.test(flag) ? flag : `"${flag}"`)).join(" ");
}
