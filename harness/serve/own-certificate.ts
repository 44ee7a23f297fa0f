import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { InputError, messageOf } from "../errors.js";
import { quoted } from "../study/quoted.js";
import type { Identity } from "./hosting.js";

const LARGEST_BYTES = 1e6;

export interface OwnCertificate extends Identity {
  /** Those that it is valid for, without wildcards. */
  readonly names: readonly string[];
}

function read<T>(flag: string, path: string, what: string, parse: (pem: string) => T): [string, T] {
  let pem: string;
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > LARGEST_BYTES) throw new Error("it is no file of that kind");
    pem = readFileSync(path, "utf8");
  } catch (error) {
    throw new InputError(`${flag}: cannot read ${quoted(path)}: ${messageOf(error)}`);
  }
  try {
    // With no passphrase at all, OpenSSL would ask the terminal for one.
    if (pem.includes("ENCRYPTED") && flag === "--key") throw new Error("encrypted");
    return [pem, parse(pem)];
  } catch {
    throw new InputError(`${flag}: ${quoted(path)} holds no ${what}`);
  }
}

export function readOwnCertificate(
  certificatePath: string,
  keyPath: string,
  nowMs = Date.now(),
): OwnCertificate {
  const [certificatePem, certificate] = read(
    "--cert",
    certificatePath,
    "PEM certificate",
    (pem) => new X509Certificate(pem),
  );
  const [keyPem, key] = read("--key", keyPath, "unencrypted PEM key", createPrivateKey);
  if (!certificate.checkPrivateKey(key)) {
    throw new InputError(
      `--key: ${quoted(keyPath)} is not the key of the first certificate in ${quoted(certificatePath)}`,
    );
  }
  if (Date.parse(certificate.validTo) < nowMs)
    throw new InputError(`--cert: ${quoted(certificatePath)} expired on ${certificate.validTo}`);
  const names = [
    ...(certificate.subjectAltName ?? "").matchAll(/(?:^|, )(?:DNS|IP Address):([\w.:-]+)(?=,|$)/g),
  ];
  return { certificatePem, keyPem, names: names.map(([, name = ""]) => name.toLowerCase()) };
}
