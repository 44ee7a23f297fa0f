import { createHash, createPublicKey, generateKeyPairSync } from "node:crypto";
import { isIP } from "node:net";
import { outputOf } from "../process.js";
import { baseLayer } from "../toolbox/layer.js";
import { type Host, SCRATCH } from "./host.js";
import type { Trust } from "./lab.js";

const LONGEST_COMMON_NAME = 64;

const PATHS = {
  authority: `${SCRATCH}/ca.pem`,
  authorityKey: `${SCRATCH}/ca.key`,
  key: `${SCRATCH}/origin.key`,
};

export interface Authority {
  readonly trust: Trust;
  /** A name may be an IP address. */
  issue(hostnames: readonly string[]): Promise<{ certificatePem: string; keyPem: string }>;
}

export interface Keys {
  readonly authorityKeyPem: string;
  /** The one that all origins share. */
  readonly originKeyPem: string;
}

export function newKeys(): Keys {
  const newKey = (): string =>
    generateKeyPairSync("ec", { namedCurve: "P-256" })
      .privateKey.export({ type: "pkcs8", format: "pem" })
      .toString();
  return { authorityKeyPem: newKey(), originKeyPem: newKey() };
}

function publicKeyHashOf({ originKeyPem }: Keys): string {
  const publicKey = createPublicKey(originKeyPem).export({ type: "spki", format: "der" });
  return createHash("sha256").update(publicKey).digest("base64");
}

/** So that a host whose clock is behind takes a new certificate. */
function yesterday(): string {
  return new Date(Date.now() - 24 * 3600e3).toISOString().replace(/[-:T]|\.\d+/g, "");
}

function certify(
  host: Host,
  name: string,
  flags: readonly string[],
  extensions: readonly string[],
): Promise<string> {
  const argv = [
    // Without a configuration it adds no extension but these.
    ...["openssl", "req", "-config", "/dev/null", "-x509", "-subj", `/CN=${name}`],
    ...["-days", "365", "-not_before", yesterday(), ...flags],
    ...extensions.flatMap((extension) => ["-addext", extension]),
  ];
  return outputOf("openssl", host.start({ name: "openssl", account: "harness", layer: baseLayer, argv }));
}

/**
 * The authority of these keys, with a new certificate unless it is given one.
 * `host` has to keep its scratch folder for as long as the authority is used.
 */
export async function authorityOf(host: Host, keys: Keys, certificatePem?: string): Promise<Authority> {
  await host.writeFile(PATHS.key, keys.originKeyPem);
  await host.writeFile(PATHS.authorityKey, keys.authorityKeyPem);
  const authorityPem =
    certificatePem ??
    (await certify(
      host,
      "quicgap lab",
      ["-key", PATHS.authorityKey],
      ["basicConstraints=critical,CA:TRUE", "keyUsage=critical,keyCertSign"],
    ));
  await host.writeFile(PATHS.authority, authorityPem);
  return {
    trust: { authorityPem, publicKeyHash: publicKeyHashOf(keys) },
    issue: async (hostnames) => ({
      keyPem: keys.originKeyPem,
      certificatePem: await certify(
        host,
        (hostnames[0] ?? "").slice(-LONGEST_COMMON_NAME),
        ["-key", PATHS.key, "-CA", PATHS.authority, "-CAkey", PATHS.authorityKey],
        [
          "basicConstraints=CA:FALSE",
          `subjectAltName=${hostnames.map((name) => `${isIP(name) ? "IP" : "DNS"}:${name}`).join()}`,
          "extendedKeyUsage=serverAuth",
        ],
      ),
    }),
  };
}

/** One that lives for one run. Its keys are never written to a disk. */
export function createAuthority(host: Host): Promise<Authority> {
  return authorityOf(host, newKeys());
}
