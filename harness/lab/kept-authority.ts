import { createPrivateKey, randomUUID, X509Certificate } from "node:crypto";
import { existsSync, linkSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { codeOf, MachineError, messageOf } from "../errors.js";
import { makeCacheFolder } from "../toolbox/cache.js";
import { type Authority, authorityOf, type Keys, newKeys } from "./certificates.js";
import type { Host } from "./host.js";

/** So that the authority does not expire in the middle of a study. */
const RENEWAL_MARGIN_MS = 30 * 24 * 3600 * 1000;

const keysSchema = z.object({ authorityKeyPem: z.string(), originKeyPem: z.string() });

/** Users who share a cache do not share keys. */
function pathOf(name: "keys.json" | "authority.pem"): string {
  return join(makeCacheFolder("authority"), `user${process.getuid?.() ?? 0}-${name}`);
}

/** `put` gives the whole file its name, so that no reader sees a part. */
function writePrivately(path: string, text: string, put: (from: string, to: string) => void): void {
  const draft = `${path}.${randomUUID()}`;
  try {
    writeFileSync(draft, text, { mode: 0o600, flag: "wx", flush: true });
    put(draft, path);
  } catch (error) {
    if (codeOf(error) !== "EEXIST")
      throw new MachineError(
        `${path} cannot be written: ${messageOf(error)}`,
        "Set QUICGAP_HOME to a folder of your own.",
      );
  } finally {
    rmSync(draft, { force: true });
  }
}

function keptKeys(): Keys {
  const path = pathOf("keys.json");
  // A link never replaces a file, so two commands that start together end up with the same keys.
  if (!existsSync(path)) writePrivately(path, JSON.stringify(newKeys()), linkSync);
  const refusal = (cause: string): MachineError =>
    new MachineError(
      `the keys in ${path} cannot be used: ${cause}`,
      "Delete that file to get new ones, and make every browser that trusts the old ones forget them.",
    );
  const { mode, uid } = statSync(path);
  if (uid !== process.getuid?.() || (mode & 0o077) !== 0) throw refusal("another user can read them");
  try {
    const keys = keysSchema.parse(JSON.parse(readFileSync(path, "utf8")));
    for (const pem of Object.values(keys)) createPrivateKey(pem);
    return keys;
  } catch {
    throw refusal("the file is damaged");
  }
}

function usableCertificate(path: string, keys: Keys, nowMs: number): string | undefined {
  try {
    const pem = readFileSync(path, "utf8");
    const certificate = new X509Certificate(pem);
    const lasts = Date.parse(certificate.validTo) > nowMs + RENEWAL_MARGIN_MS;
    return lasts && certificate.checkPrivateKey(createPrivateKey(keys.authorityKeyPem)) ? pem : undefined;
  } catch {
    // Missing or damaged: the keys make another.
    return undefined;
  }
}

/** The file that holds the certificate of the last `keptAuthority`. */
export function keptAuthorityPath(): string {
  return pathOf("authority.pem");
}

/**
 * The same authority from run to run, for a browser that has to be told once whom to trust.
 * A renewal keeps the keys, and so their hash.
 */
export async function keptAuthority(host: Host, nowMs = Date.now()): Promise<Authority> {
  const keys = keptKeys();
  const path = keptAuthorityPath();
  const kept = usableCertificate(path, keys, nowMs);
  const authority = await authorityOf(host, keys, kept);
  if (kept === undefined) writePrivately(path, authority.trust.authorityPem, renameSync);
  return authority;
}
