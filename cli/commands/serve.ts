import { createInterface } from "node:readline";
import { linkSchema } from "../../harness/calibrate/schema.js";
import { InputError, MachineError } from "../../harness/errors.js";
import { describeExit } from "../../harness/process.js";
import { type Order, orderOf } from "../../harness/serve/content.js";
import { type Directions, stepsOf } from "../../harness/serve/directions.js";
import type { Offering } from "../../harness/serve/offering.js";
import { type OwnCertificate, readOwnCertificate } from "../../harness/serve/own-certificate.js";
import { serve } from "../../harness/serve/serve.js";
import { defaultPort, namesOf, parseAddress, parseName, parsePort } from "../../harness/serve/sockets.js";
import type { Levels } from "../../harness/study/factor.js";
import { studyFromFlags } from "../../harness/study/from-flags.js";
import { planStudy } from "../../harness/study/planning.js";
import { unlessAborted } from "../../harness/waiting.js";
import { nginxHoster } from "../../servers/nginx/hosting.js";
import { catalogFor } from "../catalog.js";
import { watchForInterruption } from "../interruption.js";
import { columns, printResult } from "../output.js";
import { userPath } from "../paths.js";
import type { ServeFlags } from "../serve-program.js";
import { terminalProgress } from "../terminal-progress.js";

function ordersOf(offerings: readonly Offering[], typed: Levels): Order[] {
  return offerings.flatMap((offering) => {
    const own = Object.entries(typed).filter(([name]) =>
      offering.factors.some((factor) => factor.name === name),
    );
    if (own.length === 0 && Object.keys(typed).length > 0) return [];
    return [orderOf(offering, catalogFor(offering.workload), Object.fromEntries(own), userPath("."))];
  });
}

function settingsOf({ tuning = "fair", link = "1gbit", rtt = "20ms" }: ServeFlags): Levels {
  const schema = { ...linkSchema, unsupported: () => undefined };
  const flags = { factors: { tuning, link, rtt }, set: [], options: {}, folder: userPath(".") };
  const [cell, another] = planStudy(studyFromFlags(schema, flags), schema).cells;
  if (cell && !another) return cell.settings;
  throw new InputError("a server has one --tuning, --link and --rtt, and these flags name several");
}

function ownCertificate({ cert, key }: ServeFlags): OwnCertificate | undefined {
  if (cert !== undefined && key !== undefined) return readOwnCertificate(userPath(cert), userPath(key));
  if (cert === undefined && key === undefined) return undefined;
  throw new InputError(cert === undefined ? "--key needs --cert" : "--cert needs --key");
}

function render(directions: Directions): string {
  return [
    `Serving over HTTP/2 and HTTP/3 until Ctrl-C. The index page:\n  ${directions.urls.join("\n  ")}`,
    ...directions.sections.map(
      ({ heading, links }) => `${heading}\n${columns(links.map(({ title, url }) => [title, url]))}`,
    ),
    stepsOf(directions)
      .map((step) => step.join("\n  "))
      .join("\n"),
  ].join("\n\n");
}

/** A stranger chooses the URL, so nothing in it may steer the terminal. */
function requestLine(line: string): string {
  try {
    const { protocol, status, bodyBytes, url } = JSON.parse(line) as Record<string, unknown>;
    return `${protocol} ${status} ${bodyBytes} bytes ${url}`.replace(/[\p{Cc}\p{Cf}]/gu, "?");
  } catch {
    return "a request that the server logged in no readable form";
  }
}

export async function serveCommand(
  offerings: readonly Offering[],
  typed: Levels,
  flags: ServeFlags,
): Promise<void> {
  const address = parseAddress(flags.listen);
  const identity = ownCertificate(flags);
  const given = flags.name?.split(",").map(parseName) ?? identity?.names ?? [];
  const wish = {
    hoster: nginxHoster,
    orders: ordersOf(offerings, typed),
    settings: settingsOf(flags),
    address,
    port: flags.port === undefined ? defaultPort() : parsePort(flags.port),
    names: given.length > 0 ? [...new Set(given)] : namesOf(address),
    identity,
  };
  const stop = watchForInterruption();
  await using service = await serve(wish, terminalProgress, stop);
  const { server, directions } = service;
  createInterface({ input: server.stdout }).on("line", (line) => terminalProgress.say(requestLine(line)));
  printResult(flags.json, directions, () => render(directions));
  // Being stopped is how a server's work ends.
  const status = await unlessAborted(server.exited, stop).catch(() => undefined);
  if (status !== undefined) throw new MachineError(describeExit(wish.hoster.name, status, server.log()));
}
