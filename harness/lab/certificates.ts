import { createHash, generateKeyPairSync, type KeyObject } from "node:crypto";
import { outputOf } from "../process.js";
import { baseLayer } from "../toolbox/layer.js";
import { type Host, SCRATCH } from "./host.js";
import type { Trust } from "./lab.js";

const LONGEST_COMMON_NAME = 64;

/** A certificate authority that lives for one run. Its keys are never written to a disk. */
export interface Authority {
  readonly trust: Trust;
  issue(hostnames: readonly string[]): Promise<{ certificatePem: string; keyPem: string }>;
}

function newKey(): { pem: string; publicKey: KeyObject } {
  const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  return { pem: privateKey.export({ type: "pkcs8", format: "pem" }).toString(), publicKey };
}

function certify(
  host: Host,
  name: string,
  flags: readonly string[],
  extensions: readonly string[],
): Promise<string> {
  const argv = [
    // Without a configuration it adds no extension but these.
    ...["openssl", "req", "-config", "/dev/null", "-x509", "-days", "365", "-subj", `/CN=${name}`, ...flags],
    ...extensions.flatMap((extension) => ["-addext", extension]),
  ];
  return outputOf("openssl", host.start({ name: "openssl", account: "harness", layer: baseLayer, argv }));
}

/** `host` has to keep its scratch folder for as long as the authority is used. */
export async function createAuthority(host: Host): Promise<Authority> {
  const paths = {
    authority: `${SCRATCH}/ca.pem`,
    authorityKey: `${SCRATCH}/ca.key`,
    key: `${SCRATCH}/origin.key`,
  };
  const key = newKey();
  await host.writeFile(paths.key, key.pem);
  await host.writeFile(paths.authorityKey, newKey().pem);
  const authorityPem = await certify(
    host,
    "quicgap lab",
    ["-key", paths.authorityKey],
    ["basicConstraints=critical,CA:TRUE", "keyUsage=critical,keyCertSign"],
  );
  await host.writeFile(paths.authority, authorityPem);
  const publicKey = key.publicKey.export({ type: "spki", format: "der" });
  return {
    trust: { authorityPem, publicKeyHash: createHash("sha256").update(publicKey).digest("base64") },
    issue: async (hostnames) => ({
      keyPem: key.pem,
      certificatePem: await certify(
        host,
        (hostnames[0] ?? "").slice(-LONGEST_COMMON_NAME),
        ["-key", paths.key, "-CA", paths.authority, "-CAkey", paths.authorityKey],
        [
          "basicConstraints=CA:FALSE",
          `subjectAltName=${hostnames.map((name) => `DNS:${name}`).join()}`,
          "extendedKeyUsage=serverAuth",
        ],
      ),
    }),
  };
}
