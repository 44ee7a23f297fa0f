import type { Host } from "../lab/host.js";
import type { NamedOrigins } from "../lab/lab.js";
import type { Process } from "../process.js";
import type { Levels } from "../study/factor.js";
import type { Layer } from "../toolbox/layer.js";
import type { Route } from "../trial/server.js";

/** The folder of the content whose files are served by their paths. */
export const PUBLIC_FOLDER = "public";

export interface Identity {
  readonly certificatePem: string;
  readonly keyPem: string;
}

export interface Hosting {
  /** The tuning, and the link that buffers are sized for. */
  readonly settings: Levels;
  readonly address: string;
  /** It also stands in for the mirrors' port 443. */
  readonly port: number;
  /** Whether a port is one that only root may open. */
  readonly needsRoot: boolean;
  readonly contentFolder: string;
  /** For every name but the mirrors'. */
  readonly identity: Identity;
  readonly mirrors?: {
    readonly places: NamedOrigins["places"];
    readonly routes: readonly Route[];
    readonly identity: Identity;
  };
}

/** A server that can host content for clients outside any lab, over HTTP/2 and HTTP/3. */
export interface Hoster {
  readonly name: string;
  readonly layer: Layer;
  /** Resolves once it listens. On its standard output is a line of JSON, an `Exchange`, for each request. */
  start(host: Host, hosting: Hosting): Promise<Process>;
}

/** Where a mirror's origin is to be found. */
export function hostedPort(recorded: number, port: number): number {
  return recorded === 443 ? port : recorded;
}
