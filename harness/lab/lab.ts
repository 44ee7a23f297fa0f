import type { Environment } from "../results/run.js";
import type { Levels } from "../study/factor.js";
import type { End } from "./cpu-limit.js";
import type { Account, Host } from "./host.js";
import type { LinkPlan } from "./link-plan.js";
import type { ReadBack } from "./read-back.js";

/** A name and an address of the server, with a certificate of its own. */
export interface Origin {
  readonly hostname: string;
  /** Origins of one name share an address, and so do all that are to share a connection. */
  readonly address: string;
  /** Behind NAT, the one that the server listens on. */
  readonly ownAddress?: string;
  /** By default 443. */
  readonly port?: number;
  /** Set on the one, if any, to which a client sends requests for names that the lab does not have. */
  readonly isFallback?: boolean;
  readonly certificatePem: string;
  readonly keyPem: string;
}

/** Origins under names of a workload's choosing. The lab adds a fallback for all other names. */
export interface NamedOrigins {
  readonly places: readonly { readonly hostname: string; readonly port: number }[];
  /** Gives them one address and one certificate, so that a browser may put them on one connection. */
  readonly areShared: boolean;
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

/** Watches the link in place of a client or server that gives no account. */
export interface WireWatch extends AsyncDisposable {
  /** When the first packet of a connection left the client, in milliseconds since 1970. */
  startMs(): Promise<number>;
  /** What has gone, in both directions, over UDP where TCP was expected, or the reverse. */
  otherBytes(): Promise<number>;
}

/** What the emulator says of itself since the link's start. */
export interface EmulatorReport {
  readonly elapsedUs: number;
  readonly cpuUs: number;
  /** Summed over the cores that it shares with the sender. */
  readonly idleUs: number;
  readonly coreCount: number;
  /** Of packets released and rates changed; null if there was none. */
  readonly lateP50Us: number | null;
  readonly lateP99Us: number | null;
  /** Dropped because it did not keep up. */
  readonly missedPackets: number;
  /** These two were asked for. */
  readonly lostPackets: number;
  readonly reorderedPackets: number;
}

/** The link of one trial. Until it is started it stays as it is at its trace's offset, and loses nothing. */
export interface LiveLink {
  readonly plan: LinkPlan;
  /** Settles only if the link breaks down. */
  readonly broken: Promise<Error>;
  start(): Promise<void>;
  /** Since the start. */
  elapsedMs(): number;
  /** Undefined for a link that needs no emulator. */
  report(): Promise<EmulatorReport | undefined>;
}

/** Running totals of the machine that the lab is on, in steps of 10 ms. */
export interface MachineLoad {
  readonly timeMs: number;
  /** By CPU. Stolen time went to a hypervisor's other guests. */
  readonly cores: Readonly<Record<string, { readonly idleMs: number; readonly stolenMs: number }>>;
  /** Where the sender is on another machine. */
  readonly senderCores?: MachineLoad["cores"];
  /** The processes that are no part of the lab, by id. */
  readonly strangers: Readonly<
    Record<string, { readonly name: string; readonly parent: string; readonly cpuMs: number }>
  >;
}

/** What differs where the ends are real hosts, which have other traffic, and clocks and disks of their own. */
export interface RealNetwork {
  /** Where the packets of the sender's programs can be captured. */
  readonly senderDevice: string;
  /** The receiver's, if it is known. */
  readonly peerAddress?: string;
  /** Whether the bottleneck's queue is the lab's, so that its drops are known. */
  readonly hasQueue: boolean;
  /** The card that counts the wire's packets has merged them before. */
  readonly mergesBeforeCounting: boolean;
  /** How far an end's clock was ahead of this machine's as the trial began, and by how much that may be wrong. */
  clockOf(end: End): { readonly leadMs: number; readonly errorMs: number };
  /** For when the content has changed under a running server. */
  updateContent(): Promise<void>;
}

/** The sender, the link and the receiver. */
export interface Lab extends AsyncDisposable {
  readonly sender: Host;
  readonly receiver: Host;
  readonly receiverAddress: string;
  /** Another of the receiver's. TCP towards it uses `rival-cc`, and is left out of what is said of the measured flows. */
  readonly rivalAddress: string;
  readonly trust: Trust;
  /** Those of the cell that was last configured. */
  readonly cores: Readonly<Record<Account, readonly number[]>>;
  /** What could not be done as it should be. Empty at full fidelity. */
  readonly fidelityNotes: readonly string[];
  /** Where it is not that of the machine that quicgap runs on. */
  readonly environment?: Partial<Environment>;
  readonly realNetwork?: RealNetwork;
  /** Of the programs that it is made of, where those bear on the figures. */
  readonly versions?: Environment["versions"];
  /** By default at the sender. */
  origins(wanted: number | NamedOrigins, end?: End): Promise<Origin[]>;
  /** Gives the cell's link, with an empty queue, its cores and its kernel settings. CPU quotas begin at the link's start. */
  configure(settings: Levels, plan: LinkPlan): Promise<LiveLink>;
  /** What the kernel says of the cell's factors. It is for the last byte, and ends the CPU quotas. */
  readBack(): Promise<ReadBack>;
  wireCounters(): Promise<WireCounters>;
  /** With an end, it watches what passes the TUN device there. */
  watchWire(expected: "tcp" | "udp", tunnelEnd?: End): Promise<WireWatch>;
  machineLoad(): Promise<MachineLoad>;
  /** Packets that found the link's queue full since `configure`. */
  queueDrops(): Promise<number>;
  /** Throws a `MachineError` if the lab itself is broken, so that no client gets the blame. */
  verify(): Promise<void>;
}
