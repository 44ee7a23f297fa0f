import { counted } from "../harness/report/prose.js";
import { roughBytes } from "../harness/rough.js";
import { sitePath } from "../workloads/web/library.js";
import type { Mirror } from "../workloads/web/mirror/mirror.js";

export interface SiteCounts {
  readonly pageCount: number;
  readonly originCount: number;
  readonly objectCount: number;
  readonly bytes: number;
  readonly missingBodyCount: number;
}

export const COUNT_HEADINGS = ["pages", "origins", "objects", "bytes", "missing bodies"];

export function countsOf(mirrors: readonly Mirror[]): SiteCounts {
  const objects = mirrors.flatMap((mirror) => mirror.objects);
  return {
    pageCount: mirrors.flatMap(({ pages }) => pages).length,
    originCount: new Set(objects.map(({ url }) => new URL(url).origin)).size,
    objectCount: objects.length,
    bytes: objects.reduce((sum, { bytes }) => sum + bytes, 0),
    missingBodyCount: mirrors.flatMap(({ missingBodies }) => missingBodies).length,
  };
}

export function countCells({
  pageCount,
  originCount,
  objectCount,
  bytes,
  missingBodyCount,
}: SiteCounts): string[] {
  return [pageCount, originCount, objectCount, roughBytes(bytes), missingBodyCount].map(String);
}

export function countsText(counts: SiteCounts): string {
  return [
    counted(counts.pageCount, "page"),
    counted(counts.originCount, "origin"),
    counted(counts.objectCount, "object"),
    roughBytes(counts.bytes),
    counted(counts.missingBodyCount, "missing body", "missing bodies"),
  ].join(", ");
}

/** The first few rows, and a last one that says how many more there are. */
export function cutRows(rows: readonly string[], most: number): string[] {
  return rows.length <= most + 1
    ? [...rows]
    : [...rows.slice(0, most), `  and ${rows.length - most} more; --json has all`];
}

export interface SiteReport
  extends SiteCounts,
    Pick<Mirror, "pages" | "missingBodies" | "notes" | "sightings"> {
  readonly name: string;
  readonly path?: string;
  readonly outcome: "added" | "replaced" | "kept";
}

export function reportOf(name: string, outcome: SiteReport["outcome"], mirror: Mirror): SiteReport {
  const { pages, missingBodies, notes, sightings } = mirror;
  return {
    name,
    path: sitePath(name),
    outcome,
    ...countsOf([mirror]),
    pages,
    missingBodies,
    notes,
    sightings,
  };
}
