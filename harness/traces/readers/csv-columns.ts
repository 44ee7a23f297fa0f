import { quoted } from "../../study/quoted.js";
import { errorOnLine } from "../file-text.js";
import type { Heading, Role } from "../table/heading.js";
import type { Header } from "../table/layout.js";

/** The columns of a user's own table that make its trace. */
export interface Chosen {
  /** A column of times, or else one of durations. */
  readonly time: Heading;
  readonly rate: Heading;
  readonly rtt?: Heading;
  readonly uplink?: Heading;
}

const MOST_LISTED = 12;

function listed(headings: readonly Heading[]): string {
  const names = headings.slice(0, MOST_LISTED).map(({ text }) => quoted(text));
  return names.join(", ") + (headings.length > MOST_LISTED ? ", ..." : "");
}

function mostCertain({ headings }: Header, role: Role): Heading[] {
  const all = headings.filter((heading) => heading.role === role);
  const certainty = all.reduce((most, heading) => Math.max(most, heading.certainty), 0);
  return all.filter((heading) => heading.certainty === certainty);
}

function onlyOne(name: string, header: Header, role: Role, kind: string): Heading | undefined {
  const found = mostCertain(header, role);
  if (found.length < 2) return found[0];
  throw errorOnLine(
    name,
    header.line,
    `more than one column may be the ${kind}: ${listed(found)}`,
    role === "rate"
      ? "Add the word downlink to the name of the one to replay, and only to it, or delete the others."
      : "Delete all but the one to replay.",
  );
}

export function chooseColumns(name: string, header: Header): Chosen {
  const filled = header.headings.filter(({ text }) => text !== "");
  // Of just two columns, one whose name says nothing is whichever the other is not.
  const unnamed = filled.length === 2 ? filled.filter(({ role }) => role === "other") : [];
  // Two columns of times, such as a clock and the seconds elapsed, tell the same steps.
  const time = mostCertain(header, "time")[0] ?? mostCertain(header, "duration")[0] ?? unnamed.shift();
  const rate = onlyOne(name, header, "rate", "rate") ?? unnamed.shift();
  if (time === undefined || rate === undefined) {
    throw errorOnLine(
      name,
      header.line,
      `no column is named as the ${time === undefined ? "time" : "rate"}: ${listed(filled)}`,
      `Name it ${time === undefined ? "time_s or time_ms" : "rate_mbps or rate_kbps"}.`,
    );
  }
  return {
    time,
    rate,
    rtt: onlyOne(name, header, "rtt", "RTT"),
    uplink: onlyOne(name, header, "uplink", "uplink's rate"),
  };
}
