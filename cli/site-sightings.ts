import type { Sighting } from "../workloads/web/mirror/mirror.js";
import { columns } from "./output.js";
import { cutRows } from "./site-summary.js";

const MOST_OBJECTS = 20;
const MOST_URL_CHARACTERS = 80;
const VISITS = ["firstVisit", "secondVisit"] as const;
const HEADINGS = ["first visit", "second visit"];

function label(protocol: string | undefined): string {
  return protocol?.replace(/^h(\d)$/, "HTTP/$1").toUpperCase() ?? "-";
}

export function protocolsText(sightings: readonly Sighting[]): string {
  const protocols = new Set(
    sightings.flatMap((sighting) => VISITS.flatMap((visit) => sighting[visit] ?? [])),
  );
  const rows = [...protocols].map((protocol) => [
    label(protocol),
    ...VISITS.map((visit) => String(sightings.filter((sighting) => sighting[visit] === protocol).length)),
  ]);
  return `Objects by protocol, as they were served live\n${columns([["", ...HEADINGS], ...rows.sort()])}`;
}

export function objectsText(sightings: readonly Sighting[]): string {
  const rows = sightings.map(({ url, firstVisit, secondVisit }) => [
    label(firstVisit),
    label(secondVisit),
    url.length > MOST_URL_CHARACTERS ? `${url.slice(0, MOST_URL_CHARACTERS - 3)}...` : url,
  ]);
  return cutRows(columns([[...HEADINGS, "object"], ...rows]).split("\n"), MOST_OBJECTS + 1).join("\n");
}
