import { X509Certificate } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, ExplainedError, MachineError, messageOf } from "../errors.js";
import { usableCores } from "../lab/cores.js";
import { keptAuthority, keptAuthorityPath } from "../lab/kept-authority.js";
import type { Trust } from "../lab/lab.js";
import { LocalHost } from "../lab/local/local-host.js";
import { createNamespaces } from "../lab/local/namespaces.js";
import { claimMachine, prepareMachine } from "../machine/prepare.js";
import type { Process } from "../process.js";
import type { Progress } from "../progress.js";
import { writeFailure } from "../results/atomic-write.js";
import type { Levels } from "../study/factor.js";
import { shellWord } from "../study/restate.js";
import { makeCacheFolder } from "../toolbox/cache.js";
import { layersFor, type Order, type Stock, stock } from "./content.js";
import { AUTHORITY_FILE, chromeFlags, type Directions, HOSTS_FILE, hostsText, urlOf } from "./directions.js";
import { type Hoster, hostedPort, type Identity, PUBLIC_FOLDER } from "./hosting.js";
import { indexPage } from "./index-page.js";
import { authorityOf, isRootsPort, requireFreePort } from "./sockets.js";

export interface Wish {
  readonly hoster: Hoster;
  readonly orders: readonly Order[];
  readonly settings: Levels;
  readonly address: string;
  readonly port: number;
  readonly names: readonly string[];
  /** The user's own, for those names. */
  readonly identity: Identity | undefined;
}

export interface Service extends AsyncDisposable {
  readonly server: Process;
  readonly directions: Directions;
}

/** Writes the index page and what it links to. */
function publish(
  wish: Wish,
  { sections, places }: Stock,
  trust: Trust | undefined,
  folder: string,
): Directions {
  const { names, port } = wish;
  const mirrorNames = [...new Set(places.map(({ hostname }) => hostname))];
  const reach = { names, port, mirrorNames, publicKeyHash: trust?.publicKeyHash };
  const [name = ""] = names;
  const hosts = hostsText(reach);
  const directions: Directions = {
    urls: names.map((each) => urlOf(each, port)),
    sections: sections.map(({ heading, offers }) => ({
      heading,
      links: offers.map(({ title, path, url }) => ({ title, url: url ?? urlOf(name, port, path) })),
    })),
    authority: trust && {
      path: keptAuthorityPath(),
      url: urlOf(name, port, AUTHORITY_FILE),
      sha256: new X509Certificate(trust.authorityPem).fingerprint256,
      publicKeyHash: trust.publicKeyHash,
    },
    chromeFlags: chromeFlags(reach),
    ...(mirrorNames.length > 0 && {
      mirrors: {
        names: mirrorNames,
        curlFlag: `--connect-to ${shellWord(`:443:${authorityOf(name, port)}`)}`,
        hostsUrl: hosts && urlOf(name, port, HOSTS_FILE),
      },
    }),
  };
  const files = {
    "index.html": indexPage(sections, directions),
    [AUTHORITY_FILE]: trust?.authorityPem,
    [HOSTS_FILE]: hosts,
  };
  for (const [file, text] of Object.entries(files))
    if (text) writeFileSync(join(folder, PUBLIC_FOLDER, file), text);
  return directions;
}

async function open(
  wish: Wish,
  host: LocalHost,
  folder: string,
  content: Stock,
): Promise<Omit<Service, typeof Symbol.asyncDispose>> {
  const { hoster, settings, address, port, names, identity } = wish;
  const { places, routes } = content;
  const ports = [...new Set([port, ...places.map((place) => hostedPort(place.port, port))])];
  for (const each of ports) await requireFreePort(address, each);
  const authority = await keptAuthority(host);
  const mirrorNames = [...new Set(places.map(({ hostname }) => hostname))];
  const directions = publish(
    wish,
    content,
    identity && places.length === 0 ? undefined : authority.trust,
    folder,
  );
  const server = await hoster.start(host, {
    ...{ settings, address, port, needsRoot: ports.some(isRootsPort), contentFolder: folder },
    identity: identity ?? (await authority.issue(names)),
    ...(places.length > 0 && { mirrors: { places, routes, identity: await authority.issue(mirrorNames) } }),
  });
  return { server, directions };
}

/** It holds the machine's lock only while it gets ready, so that a study can measure against it. */
export async function serve(wish: Wish, progress: Progress, stop: AbortSignal): Promise<Service> {
  using _machine = await claimMachine(progress, stop);
  await requireFreePort(wish.address, wish.port);
  await prepareMachine([wish.hoster.layer, ...layersFor(wish.orders)], progress, stop);
  // The port is free, so whatever is in here was left by a server that was killed.
  const folder = join(makeCacheFolder("served"), `${wish.address.replaceAll(":", "_")}-${wish.port}`);
  const discard = (): void => rmSync(folder, { recursive: true, force: true });
  let host: LocalHost | undefined;
  const close = async (): Promise<void> => {
    await host?.[Symbol.asyncDispose]();
    discard();
  };
  try {
    discard();
    mkdirSync(join(folder, PUBLIC_FOLDER), { recursive: true });
    const content = await stock(wish.orders, folder, progress, stop);
    const [ramdisk, all] = [makeCacheFolder("ramdisk"), usableCores().flat()];
    const cores = { receiver: all, sender: all, link: all, harness: all };
    host = new LocalHost(await createNamespaces(ramdisk, undefined, "machine"), ramdisk, cores);
    return { ...(await open(wish, host, folder, content)), [Symbol.asyncDispose]: close };
  } catch (error) {
    await close();
    if (error instanceof ExplainedError) throw error;
    if (codeOf(error) !== undefined) throw writeFailure(folder, error);
    throw new MachineError(`the server could not be started: ${messageOf(error)}`);
  }
}
