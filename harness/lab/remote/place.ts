import { InputError } from "../../errors.js";
import { quoted } from "../../study/quoted.js";

/** A real host. */
export interface Place {
  /** For messages. */
  readonly name: string;
  /** Absent for the machine that quicgap runs on. */
  readonly ssh?: { readonly host: string; readonly user?: string; readonly port?: number };
}

export const THIS_MACHINE: Place = { name: "this machine" };

const SSH_URL = /^ssh:\/\/(?:(\w[\w.@$-]*)@)?(\w[\w.+-]*|\[[\da-f:]+\])(?::(\d{1,5}))?\/?$/i;

/** Undefined for text that is no attempt to name one. */
export function parsePlace(text: string): Place | undefined {
  if (text === "local") return THIS_MACHINE;
  if (!/^ssh:/i.test(text)) return undefined;
  const [, user, bracketed, port] = SSH_URL.exec(text) ?? [];
  if (bracketed === undefined || Number(port ?? 1) < 1 || Number(port) > 65_535) {
    throw new InputError(
      `${quoted(text)} names no host`,
      "Write ssh://HOST or ssh://USER@HOST:PORT. HOST may be a name from your SSH configuration.",
    );
  }
  const host = bracketed.replace(/^\[|\]$/g, "");
  return { name: host, ssh: { host, ...(user && { user }), ...(port && { port: Number(port) }) } };
}

/** What the user would type to log in there. */
export function loginWords({ ssh }: Place): string[] {
  if (ssh === undefined) return [];
  const configuration = process.env.QUICGAP_SSH_CONFIG;
  return [
    "ssh",
    ...(configuration ? ["-F", configuration] : []),
    ...(ssh.user ? ["-l", ssh.user] : []),
    ...(ssh.port ? ["-p", String(ssh.port)] : []),
    ssh.host,
  ];
}
