import { createHash, X509Certificate } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { isIP } from "node:net";
import { connect, rootCertificates } from "node:tls";
import type { Browser } from "puppeteer-core";
import { MachineError } from "../../harness/errors.js";
import { describeExit, spawnLocal } from "../../harness/process.js";
import { enterLayer } from "../../harness/toolbox/container.js";
import type { Layer } from "../../harness/toolbox/layer.js";
import { unlessAborted } from "../../harness/waiting.js";
import { attach } from "../browser/connection.js";
import { buildOf, canSandbox } from "./launch.js";

const SHELL = buildOf({ "chromium.build": "headless-shell" });
const CA_BUNDLES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"];
const PEEK_LIMIT_MS = 3000;

export const recorderLayer: Layer = {
  name: "recorder",
  title: "Chromium for recording live sites",
  parent: SHELL.layer,
  diskBytes: 10e6,
};

/** Chromium reads no bundle, only NSS's database. Each line of stdin is a certificate in base64. */
const TRUST_THEN_RUN = `db=$HOME/.pki/nssdb; mkdir -p "$db"; certutil -N -d "sql:$db" --empty-password </dev/null
n=0; while read -r der; do n=$((n + 1)); echo "$der" | base64 -d >"$db/$n"; echo "-A -n $n -t C,, -i $db/$n"; done >"$db/batch"
certutil -B -d "sql:$db" -i "$db/batch" </dev/null; exec "$@"`;

export interface OutsideBrowser extends AsyncDisposable {
  readonly browser: Browser;
  /** Aborted by the caller's signal, or when Chromium ends. */
  readonly signal: AbortSignal;
}

function certificatesIn(pem: string): string[] {
  const blocks = pem.matchAll(/-----BEGIN CERTIFICATE-----([^-]+)-----END/g);
  return [...blocks].map(([, base64 = ""]) => base64.replace(/\s/g, ""));
}

/** Those that this machine trusts beyond the public ones, which Chromium brings along. */
function ownAuthorities(): string[] {
  const { SSL_CERT_FILE = "", NODE_EXTRA_CA_CERTS = "" } = process.env;
  const files = [[SSL_CERT_FILE, ...CA_BUNDLES].find(existsSync) ?? "", NODE_EXTRA_CA_CERTS].filter(
    existsSync,
  );
  const known = new Set(certificatesIn(rootCertificates.join("\n")));
  const all = new Set(files.flatMap((path) => certificatesIn(readFileSync(path, "utf8"))));
  return [...all].filter((certificate) => !known.has(certificate));
}

function proxyVariables(): Record<string, string> {
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      // Chromium ignores a proxy whose address holds a password, and would go round it.
      /^(https?|all|no)_proxy$/i.test(name) && value ? [[name, value.replace(/(^|\/\/)[^/]*@/, "$1")]] : [],
    ),
  );
}

/** Chromium heeds no Alt-Svc behind a certificate error that it ignores, but does behind a key that it is given. */
function publicKeyHashOf({ hostname, port }: URL): Promise<string | undefined> {
  const host = hostname.replace(/^\[|\]$/g, "");
  const servername = isIP(host) ? undefined : host;
  return new Promise((resolve) => {
    const socket = connect({ host, port: Number(port || 443), servername, rejectUnauthorized: false }, () => {
      const { raw } = socket.getPeerCertificate();
      const key = raw && new X509Certificate(raw).publicKey.export({ type: "spki", format: "der" });
      resolve(key && createHash("sha256").update(key).digest("base64"));
      socket.destroy();
    });
    socket.on("error", () => {}).on("close", () => resolve(undefined));
    socket.setTimeout(PEEK_LIMIT_MS, () => socket.destroy());
  });
}

async function insecureFlags(site: URL): Promise<string[]> {
  const isProxied = Object.keys(proxyVariables()).some((name) => /^(https|all)_/i.test(name));
  const hash = site.protocol === "https:" && !isProxied ? await publicKeyHashOf(site) : undefined;
  return ["--ignore-certificate-errors", ...(hash ? [`--ignore-certificate-errors-spki-list=${hash}`] : [])];
}

/** Starts Chromium with a fresh profile on this machine's own network, to visit `site`. */
export async function launchOutside(
  site: URL,
  isInsecure: boolean,
  stop: AbortSignal,
): Promise<OutsideBrowser> {
  const { defaultArgs } = await import("puppeteer-core");
  const { PipeTransport } = await import("puppeteer-core/internal/node/PipeTransport.js");
  const args = [
    ...(isInsecure ? await unlessAborted(insecureFlags(site), stop) : []),
    // Naming the host lets QUIC use a certificate of a private root. With a port that is never used, it does only that.
    `--origin-to-force-quic-on=${site.hostname}:1`,
    "--enable-quic",
    // One process, so that one DevTools session sees the requests of every frame.
    "--disable-site-isolation-trials",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-features=LocalNetworkAccessChecks",
    "--remote-debugging-pipe",
    "--disable-gpu",
    ...(canSandbox() ? [] : ["--no-sandbox"]),
  ];
  const chromium = [
    SHELL.binary,
    ...defaultArgs({ headless: SHELL.headless, userDataDir: "/tmp/profile", args }),
  ];
  const argv = ["sh", "-c", TRUST_THEN_RUN, "sh", ...chromium];
  const mounts = ["/etc/resolv.conf", "/etc/hosts"].flatMap((path) => ["--ro-bind-try", path, path]);
  const authorities = ownAuthorities();
  const started = spawnLocal(enterLayer({ layer: recorderLayer, argv, env: proxyVariables() }, mounts), {
    descriptors: ["pipe", "pipe"],
  });
  started.stdout.resume();
  started.stdin.end(authorities.map((line) => `${line}\n`).join(""));
  const ended = new AbortController();
  void started.exited.then((status) =>
    ended.abort(new Error(describeExit("chromium", status, started.log()))),
  );
  const signal = AbortSignal.any([stop, ended.signal]);
  try {
    const [commands, replies] = started.pipes;
    if (commands === undefined || replies === undefined) throw new Error("chromium has no pipes");
    const { browser } = await unlessAborted(attach(new PipeTransport(commands, replies), "cdp"), signal);
    return { browser, signal, [Symbol.asyncDispose]: () => started[Symbol.asyncDispose]() };
  } catch {
    await started[Symbol.asyncDispose]();
    stop.throwIfAborted();
    throw new MachineError(
      describeExit("chromium", await started.exited, started.log()),
      "Run `quicgap doctor` to check this machine.",
    );
  }
}
