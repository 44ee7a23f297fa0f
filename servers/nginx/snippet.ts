import { readFileSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { InputError } from "../../harness/errors.js";
import { elsewhere } from "../../harness/lab/elsewhere.js";
import { encodingOf } from "../../harness/saved-file.js";
import type { Factor, Levels } from "../../harness/study/factor.js";
import { lineIn, MOST_FILE_BYTES } from "../../harness/study/file-text.js";
import { inputFactor, inputNameOf, inputPathOf } from "../../harness/study/input-factor.js";
import { type Directive, everyDirective, nameOf, parseDirectives, SyntaxFault, wordOf } from "./syntax.js";

/** The user's directives, each in the context that it belongs in. */
export type Snippet = Readonly<Record<"main" | "events" | "http" | "server", readonly Directive[]>>;

export const MOST_WORKERS = 64;

const OF_MAIN =
  /^(worker_(processes|priority|rlimit_\w+|shutdown_timeout)|load_module|pcre_jit|thread_pool|timer_resolution|env|quic_bpf|ssl_engine|ssl_object_cache_inheritable|lock_file|working_directory|debug_points)$/;
const OF_EVENTS =
  /^(worker_(connections|aio_requests)|multi_accept|accept_mutex(_delay)?|use|epoll_events|debug_connection)$/;
const OF_SERVER = /^(listen|location|if|return|rewrite|set|try_files)$/;
/** In a server, one of these would hide all of its kind that `http` has. */
const INHERITED_WHOLE = /^(add_header|ssl_conf_command|proxy_set_header)$/;

const LABS_OWN: readonly (readonly [RegExp, string])[] = [
  [/^access_log$/, "the access log is the server's proof of each trial"],
  [/^(daemon|master_process|pid|user|error_log)$/, "quicgap starts nginx, and reads its errors"],
  [/^worker_cpu_affinity$/, "the lab gives each program its cores"],
  [/^(server_name|ssl_certificate(_key)?)$/, "the lab has names and certificates of its own"],
  [/^(root|alias|client_body_temp_path)$/, "the workload says where files are"],
  [/^include$/, "no other file is read or hashed, so put its lines here"],
];

function whyRefused(directive: Directive): string | undefined {
  const [name, first] = [nameOf(directive), wordOf(directive, 1)];
  if (name === "log_format" && first === "witness") return "that format is the server's proof of each trial";
  if (name === "listen" && !directive.words.some((word) => word === "ssl" || word === "quic"))
    return "the lab listens only with ssl or quic";
  if (
    name === "worker_processes" &&
    first !== "auto" &&
    !(/^[1-9]\d*$/.test(first) && Number(first) <= MOST_WORKERS)
  )
    return `it takes auto, or 1 to ${MOST_WORKERS}`;
  return LABS_OWN.find(([names]) => names.test(name))?.[1];
}

function sorted(directives: readonly Directive[]): Snippet {
  const snippet: Record<keyof Snippet, Directive[]> = { main: [], events: [], http: [], server: [] };
  let hasServer = false;
  const place = (each: Directive, within?: keyof Snippet): void => {
    const name = nameOf(each);
    if (each.block && (name === "events" || name === "http" || name === "server")) {
      if (name === "server" && hasServer)
        throw new SyntaxFault("a second server block, where one stands for all of the lab's", each.line);
      hasServer ||= name === "server";
      for (const inner of each.block) place(inner, name);
    } else if (INHERITED_WHOLE.test(name)) snippet.http.push(each);
    else if (OF_MAIN.test(name)) snippet.main.push(each);
    else if (OF_EVENTS.test(name)) snippet.events.push(each);
    else snippet[OF_SERVER.test(name) ? "server" : (within ?? "http")].push(each);
  };
  for (const each of directives) place(each);
  return snippet;
}

export function parseSnippet(bytes: Uint8Array, shownAs: string): Snippet {
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r*\n|\r/g, "\n");
  try {
    const control = text.search(/(?![\t\n])\p{Cc}/u);
    if (control >= 0)
      throw new SyntaxFault("binary data or a control character", text.slice(0, control).split("\n").length);
    const directives = parseDirectives(text);
    if (directives.length === 0) throw new InputError(`${shownAs}: the snippet has no directive`);
    const [first, ...others] = everyDirective(directives).flatMap((each) => {
      const reason = whyRefused(each);
      return reason
        ? `${lineIn(shownAs, each.line)}: a snippet cannot have this ${nameOf(each)}: ${reason}`
        : [];
    });
    if (first) throw new InputError(first, ...others);
    return sorted(directives);
  } catch (error) {
    throw error instanceof SyntaxFault
      ? new InputError(`${lineIn(shownAs, error.line)}: ${error.message}`)
      : error;
  }
}

function readSnippet(path: string, shownAs: string): Snippet {
  if (statSync(path).size > MOST_FILE_BYTES) throw new InputError(`${shownAs}: too large for a snippet`);
  return parseSnippet(readFileSync(path), shownAs);
}

export const snippetFactor: Factor<string> = inputFactor({
  name: "nginx.snippet",
  help: "a file of your own directives, which win over quicgap's tuning, or none",
  defaults: [],
  noun: "snippet",
  words: { none: "no snippet" },
  inspect: (path, shownAs) => void readSnippet(path, shownAs),
});

export function snippetName(settings: Levels): string {
  return inputNameOf(settings[snippetFactor.name] ?? "none");
}

export function snippetIn(settings: Levels): Snippet | undefined {
  const path = inputPathOf(settings[snippetFactor.name] ?? "none");
  return path === undefined ? undefined : readSnippet(path, snippetName(settings));
}

/** What the cell's snippet gives a directive of one argument, in its innermost place. */
export function snippetValue(settings: Levels, name: string): string | undefined {
  const found = everyDirective(Object.values(snippetIn(settings) ?? {}).flat()).findLast(
    (each) => nameOf(each) === name,
  );
  return found && wordOf(found, 1);
}

/** Undefined also where a variable gives the size. */
export function snippetBytes(settings: Levels, name: string): number | undefined {
  const [, digits, unit = ""] = /^(\d+)([km]?)$/i.exec(snippetValue(settings, name) ?? "") ?? [];
  return digits === undefined
    ? undefined
    : Number(digits) * 1024 ** ["", "k", "m"].indexOf(unit.toLowerCase());
}

export function snippetWorkers(settings: Levels): number | undefined {
  const value = snippetValue(settings, "worker_processes");
  if (value === undefined) return undefined;
  if (value !== "auto") return Number(value);
  return elsewhere()?.ends[settings.direction === "up" ? "receiver" : "sender"]?.cpuCount ?? cpus().length;
}
