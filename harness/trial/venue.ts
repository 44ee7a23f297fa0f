import type { Lab } from "../lab/lab.js";
import type { Progress } from "../progress.js";
import type { Disclosure, Ends } from "../results/run.js";
import type { Levels } from "../study/factor.js";
import type { Schema } from "../study/study.js";
import type { Layer } from "../toolbox/layer.js";
import type { Catalog } from "./catalog.js";

export interface Opening {
  readonly catalog: Catalog;
  readonly cells: readonly Levels[];
  /** All that the study needs. They are built. */
  readonly layers: readonly Layer[];
  /** Absent where the lab is opened only to be described. */
  readonly contentFolder?: string;
  readonly progress: Progress;
  readonly stop: AbortSignal;
}

/** Where a study runs, if not on the namespaces of this machine. It is no part of the study. */
export interface Venue {
  readonly ends: Ends;
  /** What it needs of the toolbox itself. */
  readonly layers: readonly Layer[];
  /** For factors whose usual default it cannot give. */
  readonly defaults?: Levels;
  /** Set where quicgap can run and set nothing on the receiver's machine. */
  readonly lacksReceiver?: boolean;
  /** Set where `--capture` and the like cannot be had. */
  readonly whyNoExtraTrials?: Schema["whyNoExtraTrials"];
  /** Factors of which only its own machines can tell whether they can give a level. It asks them as it opens. */
  readonly judgesLater?: readonly string[];
  /** The plug-ins as they are there: other clients, say, or fewer probes. */
  adapt?(catalog: Catalog): Catalog;
  unsupported(settings: Levels, catalog: Catalog): string | undefined;
  disclose(settings: Levels): Disclosure;
  /** Throws for what is missing here, before any layer is built. */
  check?(): void;
  open(opening: Opening): Promise<Lab>;
}

export interface VenueFlag {
  readonly name: string;
  /** What help calls its value. */
  readonly value: string;
  readonly help: string;
  /** Its value is then made absolute. */
  readonly isPath?: boolean;
}

export interface VenueKind {
  /** What `--sender` and `--receiver` may be: "ssh://HOST". */
  readonly forms: { readonly sender?: readonly string[]; readonly receiver?: readonly string[] };
  /** Its flags beside those two. */
  readonly flags: readonly VenueFlag[];
  /** Undefined for another kind's ends. It touches no file or host, since stored runs open with it on any machine. */
  venueOf(ends: Ends): Venue | undefined;
}

/** The catalog as it is at a venue. */
export function heldAt(catalog: Catalog, venue: Venue | undefined): Catalog {
  if (venue === undefined) return catalog;
  const { variant } = catalog;
  return {
    ...(venue.adapt?.(catalog) ?? catalog),
    ...(variant && { variant: { ...variant, catalog: heldAt(variant.catalog, venue) } }),
    venue,
  };
}
