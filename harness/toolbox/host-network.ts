import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** How this machine reaches its packages. A build inherits it, and stores none of it but the mirrors. */
export interface HostNetwork extends Mirrors {
  /** Lines for apt.conf. */
  readonly aptOptions: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly caBundle?: string;
  readonly cargoConfig?: string;
}

interface Mirrors {
  /** Absent for mmdebstrap's default. */
  readonly mirror?: string;
  readonly securityMirror?: string;
}

function aptOutput(program: string, ...args: string[]): string {
  try {
    return execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
  } catch {
    // Without apt on the host there is nothing to inherit.
    return "";
  }
}

function readIfPresent(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

/** The options of `apt-config dump` that concern proxies, certificates, retries and dates. */
export function inheritedAptOptions(dump: string): string[] {
  const inherited = /^Acquire::(https?::|Check-|Max-(Valid|Future)Time|Retries|ForceIPv)/i;
  // These name files of the host, or are a branch of the tree with no value.
  const unusable = /^\S*(Auto-?Detect|CaInfo|SslCert|SslKey|CrlFile)| "";$/i;
  return dump.split("\n").filter((line) => inherited.test(line) && !unusable.test(line));
}

/** The mirrors of a Debian host, from `os-release` and apt's `RELEASE URI` lines. Ubuntu's hold no Debian. */
export function debianMirrors(osRelease: string, targets: string, read: (path: string) => string): Mirrors {
  const codename = /^VERSION_CODENAME="?(\w+)/m.exec(osRelease)?.[1];
  if (!/^ID="?debian"?$/m.test(osRelease) || codename === undefined) return {};
  const find = (release: string): string | undefined => {
    const uris = targets
      .split("\n")
      .filter((line) => line.startsWith(`${release} `))
      .map((line) => line.slice(release.length + 1).replace(/\/$/, ""))
      // Cloud images list their mirrors in a file.
      .map((uri) => (uri.startsWith("mirror+file:") ? /^http\S+/m.exec(read(uri.slice(12)))?.[0] : uri));
    return uris.find((uri) => uri?.startsWith("http"));
  };
  return { mirror: find(codename), securityMirror: find(`${codename}-security`) };
}

export function hostNetwork(): HostNetwork {
  const { env } = process;
  // Other vendors use Debian's release names too; only the Release file tells whose a source is.
  const format = ["indextargets", "--format", "$(RELEASE) $(REPO_URI)"];
  const targets =
    aptOutput("apt-get", ...format, "Origin: Debian") ||
    aptOutput("apt-get", ...format, "--no-release-info", "Component: main")
      .split("\n")
      .filter((line) => /debian(-security)?(\.list)?\/$/.test(line) && !/\/linux\/debian\/$/.test(line))
      .join("\n");
  const mirrors = env.QUICGAP_DEBIAN_MIRROR
    ? { mirror: env.QUICGAP_DEBIAN_MIRROR, securityMirror: env.QUICGAP_DEBIAN_SECURITY_MIRROR }
    : debianMirrors(readIfPresent("/etc/os-release"), targets, readIfPresent);
  const passed = /^((https?|all|no)_proxy|CARGO_(REGISTR|SOURCE|NET|HTTP_(?!CAINFO)).*)$/i;
  return {
    ...mirrors,
    aptOptions: inheritedAptOptions(aptOutput("apt-config", "dump")),
    env: Object.fromEntries(
      Object.entries(env).flatMap(([name, value]) => (passed.test(name) && value ? [[name, value]] : [])),
    ),
    caBundle: [env.SSL_CERT_FILE ?? "", "/etc/ssl/certs/ca-certificates.crt"].find(existsSync),
    cargoConfig: [join(env.CARGO_HOME ?? join(homedir(), ".cargo"), "config.toml")].find(existsSync),
  };
}
