import { type Command, Option } from "commander";
import { devtoolsKind } from "../clients/devtools/venue.js";
import { InputError } from "../harness/errors.js";
import { realHosts } from "../harness/lab/remote/venue.js";
import { vmKind } from "../harness/lab/vm/venue.js";
import type { Ends } from "../harness/results/run.js";
import { quoted } from "../harness/study/quoted.js";
import type { Venue, VenueFlag, VenueKind } from "../harness/trial/venue.js";
import { userPath } from "./paths.js";

/** The first that takes the ends has them. */
export const venueKinds: readonly VenueKind[] = [vmKind, devtoolsKind, realHosts];

function formsOf(end: "sender" | "receiver"): string {
  return [...new Set(venueKinds.flatMap(({ forms }) => forms[end] ?? []))].join(", ");
}

function ownFlags(): VenueFlag[] {
  return [...new Set(venueKinds.flatMap(({ flags }) => flags))];
}

function allFlags(): VenueFlag[] {
  return [
    { name: "sender", value: "where", help: `where the server runs: ${formsOf("sender")}` },
    { name: "receiver", value: "where", help: `where the client runs: ${formsOf("receiver")}` },
    ...ownFlags(),
  ];
}

function optionOf({ name, value, help }: VenueFlag): Option {
  return new Option(`--${name} <${value}>`, help);
}

export function addEndsFlags(command: Command): Command {
  command.optionsGroup("Where (by default, namespaces on this machine):");
  for (const flag of allFlags()) command.addOption(optionOf(flag));
  return command;
}

/** What gives a flag its meaning: "--sender vm". */
function endsFor(flag: string): string {
  const [kind, ...others] = venueKinds.filter(({ flags }) => flags.some(({ name }) => name === flag));
  const [only, ...more] = Object.entries(kind?.forms ?? {});
  if (only === undefined || others.length + more.length > 0) return "--sender or --receiver";
  return `--${only[0]} ${only[1].join(" or ")}`;
}

/** Undefined for the lab on this machine. */
export function venueOf(ends: Ends = {}): Venue | undefined {
  const given = Object.keys(ends).filter((name) => name !== "sender" && name !== "receiver");
  if (ends.sender === undefined && ends.receiver === undefined) {
    const [flag] = given;
    if (flag === undefined) return undefined;
    throw new InputError(`--${flag} needs ${endsFor(flag)}`);
  }
  const said = (["sender", "receiver"] as const)
    .flatMap((end) => (ends[end] === undefined ? [] : `--${end} ${quoted(ends[end])}`))
    .join(" with ");
  for (const kind of venueKinds) {
    const venue = kind.venueOf(ends);
    if (venue === undefined) continue;
    const stray = given.find((name) => !kind.flags.some((flag) => flag.name === name));
    if (stray !== undefined) throw new InputError(`--${stray} does not apply to ${said}`);
    return venue;
  }
  throw new InputError(
    `quicgap has no lab for ${said}`,
    `A sender is one of: ${formsOf("sender")}. A receiver is one of: ${formsOf("receiver")}.`,
  );
}

export function venueOfFlags(flags: object): Venue | undefined {
  const values = new Map<string, unknown>(Object.entries(flags));
  const ends = allFlags().flatMap((flag) => {
    const value = values.get(optionOf(flag).attributeName());
    return typeof value === "string" ? [[flag.name, flag.isPath ? userPath(value) : value] as const] : [];
  });
  return venueOf(Object.fromEntries(ends));
}
