import type { Levels } from "../../study/factor.js";
import type { Opening } from "../../trial/venue.js";
import type { Host } from "../host.js";
import type { Lab } from "../lab.js";
import type { Link } from "../link.js";
import type { LocalHost } from "../local/local-host.js";
import type { EndReading } from "../read-back.js";
import type { Accelerator } from "./qemu-arguments.js";

/** What a guest is booted on. */
export interface Platform {
  readonly opening: Opening;
  readonly local: Lab;
  /** The local lab's sender, in which QEMU runs. */
  readonly hypervisor: LocalHost;
  readonly accelerator: Accelerator;
  readonly memoryBytes: number;
  readonly bootLimitMs: number;
}

/** What runs in the virtual machine. */
export interface Guest {
  /** Becomes the lab's sender. */
  readonly host: Host;
  readonly versions: Readonly<Record<string, string>>;
  /** Before the local lab is set for a cell. */
  release(settings: Levels): Promise<void>;
  /** After that. `death` settles only if the guest ends. */
  prepare(settings: Levels, link: Link): Promise<{ readonly death: Promise<Error> }>;
  /** What its kernel says of the cell's factors. */
  readBack(settings: Levels): Promise<EndReading>;
  /** Throws if the run cannot go on with it. */
  verify(): Promise<void>;
}
