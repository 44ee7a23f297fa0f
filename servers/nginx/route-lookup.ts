import { candidateTable } from "./nearest.js";
import { assignment, block, LONGEST_LITERAL, literal } from "./quoting.js";
import type { Target } from "./route-target.js";

const ANSWER = "rewrite ^ $answer last;";

/** The routes of one method, origin and path, by their queries. */
type Place = Map<string, Target>;

/** As replay-locations.conf spells it. Locations, unlike the keys of a map, keep their case. */
function nameOf(method: string, { authority, path }: Target): string {
  return `//${method} ${authority}${path} `;
}

function placesOf(targets: readonly Target[]): Map<string, Place> {
  const places = new Map<string, Place>();
  for (const target of targets) {
    const name = nameOf(target.route.method, target);
    const place: Place = places.get(name) ?? new Map();
    if (!place.has(target.query)) place.set(target.query, target);
    places.set(name, place);
  }
  // HEAD falls back on GET only at a path that has no HEAD route.
  for (const target of targets.filter(({ route }) => route.method === "GET").reverse())
    places.get(nameOf("HEAD", target))?.set(target.query, target);
  return places;
}

function answerWith({ id }: Target): string[] {
  return [`set $route ${id};`, ANSWER];
}

function ifEqual(variable: string, text: string, lines: readonly string[]): string[] {
  return [...assignment("recorded", text), `if (${variable} = $recorded) { ${lines.join(" ")} }`];
}

/** `head` opens the location that gets every request for the place but those with a location of their own. */
function placeLocations(head: string, name: string, place: Place): string {
  const targets = [...place.values()];
  if (targets.length === 1) return block(head, targets.flatMap(answerWith));
  const isLong = ({ query }: Target): boolean => name.length + query.length > LONGEST_LITERAL;
  const exact = targets
    .filter((target) => !isLong(target))
    .map((target) => block(`location = ${literal(name + target.query)}`, answerWith(target)));
  const others = block(head, [
    ...targets.filter(isLong).flatMap((target) => ifEqual("$raw_query", target.query, answerWith(target))),
    ...assignment("candidates", candidateTable(targets)),
    "set $route $nearest;",
    ANSWER,
  ]);
  return exact.join("") + others;
}

/** The locations that find the route for a request to one server. */
export function lookupLocations(targets: readonly Target[]): string {
  const locations: string[] = [];
  // A path that is too long for a location's name is found by its start, and then compared whole.
  const comparisons = new Map<string, string[]>();
  for (const [name, place] of placesOf(targets)) {
    if (name.length <= LONGEST_LITERAL) {
      locations.push(placeLocations(`location ${literal(name)}`, name, place));
      continue;
    }
    const [start, alias] = [name.slice(0, LONGEST_LITERAL), `//path/${locations.length}`];
    locations.push(placeLocations(`location = ${alias}`, name, place));
    const lines = comparisons.get(start) ?? [];
    lines.push(...ifEqual("$place", name.slice(name.indexOf(" ") + 1), [`rewrite ^ ${alias} last;`]));
    comparisons.set(start, lines);
  }
  const unknown = ['rewrite "^//HEAD " "//GET $place$raw_query" last;', "rewrite ^ //unknown last;"];
  for (const [start, lines] of comparisons)
    locations.push(block(`location ${literal(start)}`, [...lines, ...unknown]));
  return locations.join("");
}
