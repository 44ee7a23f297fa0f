export const MIRROR_FORMAT_VERSION = 1;

export type Header = readonly [name: string, value: string];

/** One response, with the request that gets it. */
export interface MirrorObject {
  readonly method: string;
  /** As it was recorded, http or https, spelt as `URL` does, with no fragment and no credentials. */
  readonly url: string;
  readonly status: number;
  /** Names are in lower case. None is a cookie, a credential, a length or a matter of one connection. */
  readonly headers: readonly Header[];
  /** The SHA-256 that names its file in `bodies/`, which is compressed as the headers say. Absent if empty. */
  readonly body?: string;
  /** Of that file. */
  readonly bytes: number;
}

/** Which protocol the live site used for one object. Absent where that visit did not fetch it. */
export interface Sighting {
  readonly url: string;
  readonly firstVisit?: string;
  readonly secondVisit?: string;
}

/** `mirror.json`. */
export interface Mirror {
  readonly formatVersion: number;
  readonly source: "recording" | "har" | "folder" | "synthetic";
  /** ISO 8601. A replayed page's clock starts here. */
  readonly recordedAt: string;
  /** Where each load starts, which may be a redirect. No two are alike. */
  readonly pages: readonly [string, ...string[]];
  /** No two have the same method and URL. */
  readonly objects: readonly MirrorObject[];
  /** URLs that were fetched, but whose bodies the source lacks. They are not among the objects. */
  readonly missingBodies: readonly string[];
  /** Sentences on what was left out or changed. */
  readonly notes: readonly string[];
  /** For a recording. */
  readonly sightings?: readonly Sighting[];
}

/** A mirror on disk. */
export interface StoredMirror {
  readonly folder: string;
  readonly mirror: Mirror;
}
