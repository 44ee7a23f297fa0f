import type { NamedOrigins } from "../lab/lab.js";
import type { Factor, Levels } from "../study/factor.js";
import type { Route } from "../trial/server.js";

/** Something to open: a path below the server's own names, or a mirror's URL. */
export type Offer = { readonly title: string } & (
  | { readonly path: string; readonly url?: undefined }
  | { readonly url: string; readonly path?: undefined }
);

export interface Offered {
  readonly offers: readonly Offer[];
  /** Responses under the names of other hosts. */
  readonly routes?: readonly Route[];
  readonly places?: NamedOrigins["places"];
}

/** What a workload's content is to a client outside any lab. */
export interface Offering {
  readonly workload: string;
  /** "Files". */
  readonly heading: string;
  /** The workload's own, with the defaults that suit a phone. */
  readonly factors: readonly Factor[];
  /** Levels of the workload's other factors, given those that the user typed. */
  presets?(typed: Levels): Levels;
  /** Whether its files may be fetched by their paths, and not only through routes. */
  readonly isPublic: boolean;
  /** The disk that `offer` needs beyond the workload's content. */
  extraBytes?(cells: readonly Levels[]): number;
  /** For after the workload has made its content in the folder. */
  offer(cells: readonly Levels[], folder: string, stop: AbortSignal): Promise<Offered>;
}
