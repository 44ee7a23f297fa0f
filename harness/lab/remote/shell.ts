import { MachineError } from "../../errors.js";
import { lastWordsOf, type Process, spawnLocal } from "../../process.js";
import { shellWord } from "../../study/restate.js";
import { loginWords, type Place } from "./place.js";

/** Everything else, the check of host keys included, is as the user's configuration has it. */
const SSH_OPTIONS = [
  // No terminal is there to ask on.
  "BatchMode=yes",
  "ConnectTimeout=15",
  "ServerAliveInterval=10",
  // These would break a session that carries data.
  "RequestTTY=no",
  "RemoteCommand=none",
  "ClearAllForwardings=yes",
  // A master connection that quicgap started would end with it, and take the user's own sessions along.
  "ControlMaster=no",
].flatMap((option) => ["-o", option]);

/** The login shell may be any, so the script comes as the first line of the input, which leaves nothing to quote. */
const READ_SCRIPT = 'read -r script && eval "$(echo "$script" | base64 -d)"';

const PREAMBLE = `set -eu
umask 022
cache=\${QUICGAP_HOME:-\${XDG_CACHE_HOME:-$HOME/.cache}/quicgap}
layers=$cache/quicgap-layers
as_root=
[ "$(id -u)" = 0 ] || as_root="sudo -n"
`;

const SSH_FAILED = 255;
const NO_SUCH_PROGRAM = 127;

/** Runs a POSIX shell script there. It has `$cache`, `$layers` and `$as_root`, and the rest of the input. */
export function startScript(place: Place, script: string): Process {
  const [ssh, ...target] = loginWords(place);
  const argv = ssh ? [ssh, ...SSH_OPTIONS, ...target, `sh -c '${READ_SCRIPT}'`] : ["sh", "-c", READ_SCRIPT];
  const started = spawnLocal(argv, { cwd: process.cwd() });
  started.stdin.write(`${Buffer.from(PREAMBLE + script).toString("base64")}\n`);
  return started;
}

function troubleOf(log: string, login: string): readonly [cause: string, cure: string] {
  if (/host key verification failed|identification has changed/i.test(log))
    return ["its host key is unknown or has changed", `Check the key and accept it with \`${login}\`.`];
  if (/permission denied|too many authentication failures/i.test(log))
    return ["it refused the login", `\`${login}\` has to work without asking. Load your key with ssh-add.`];
  return ["it cannot be reached", `Try \`${login}\`.`];
}

/** For a script that failed while it was `doing` something. */
export function scriptFailure(place: Place, doing: string, status: number, log: string): MachineError {
  const said = lastWordsOf(log) || `status ${status}`;
  if (place.ssh && status === NO_SUCH_PROGRAM && /execute ssh/.test(log))
    return new MachineError(
      `${place.name} is reached with ssh, which this machine lacks`,
      "Install OpenSSH's client.",
    );
  if (place.ssh === undefined || status !== SSH_FAILED)
    return new MachineError(`${doing} failed on ${place.name}: ${said}`);
  const [cause, cure] = troubleOf(log, loginWords(place).map(shellWord).join(" "));
  return new MachineError(`no connection to ${place.name}: ${cause}`, `ssh said: ${said}`, cure);
}
