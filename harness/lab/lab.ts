import type { Levels } from "../study/factor.js";
import type { Account, Host } from "./host.js";

/** A name and an address of the sender, with a certificate of its own. It is served on port 443. */
export interface Origin {
  readonly hostname: string;
  readonly address: string;
  readonly certificatePem: string;
  readonly keyPem: string;
}

/** What a client needs in order to trust the lab's origins. */
export interface Trust {
  readonly authorityPem: string;
  /** Base64 of the SHA-256 of the public key that all origins share. */
  readonly publicKeyHash: string;
}

/** Running totals of the link towards the receiver. */
export interface WireCounters {
  readonly packets: number;
  /** With Ethernet headers. */
  readonly bytes: number;
  /** By the receiver's device, for want of room in its ring. */
  readonly drops: number;
}

/** The sender, the link and the receiver. */
export interface Lab extends AsyncDisposable {
  readonly sender: Host;
  readonly receiver: Host;
  readonly receiverAddress: string;
  readonly trust: Trust;
  readonly cores: Readonly<Record<Account, readonly number[]>>;
  /** What could not be done as it should be. Empty at full fidelity. */
  readonly fidelityNotes: readonly string[];
  origins(count: number): Promise<Origin[]>;
  /** Gives the cell's link, with an empty queue, and its kernel settings. */
  configure(settings: Levels): Promise<void>;
  wireCounters(): Promise<WireCounters>;
  /** Packets that found the link's queue full since `configure`. */
  queueDrops(): Promise<number>;
  /** Throws a `MachineError` if the lab itself is broken, so that no client gets the blame. */
  verify(): Promise<void>;
}
