import { InputError } from "../../../harness/errors.js";
import { normalUrl } from "../mirror/normal-form.js";
import { type Notes, shortened } from "../mirror/notes.js";
import { type Choice, grouped, keyOf } from "./har-choice.js";
import type { Entry } from "./har-entry.js";
import { type Json, listOf } from "./har-stream.js";

/** As in the Fetch standard. */
const MOST_REDIRECTS = 20;

const HOW_TO_EXPORT = [
  "Chrome: open DevTools at Network, tick Disable cache, reload, and export the HAR before you leave the page.",
  "Firefox: set devtools.netmonitor.responseBodyLimit to 0 in about:config, open the Network panel, tick Disable Cache, reload, and choose Save All As HAR.",
  "WebPageTest: tick Save response bodies under Advanced (bodies=1 in the API), run the test again, and export the HAR.",
  "Or record the site with `quicgap site add URL`.",
];

/** Where the load began. Chrome's title is a URL, which may lie after redirects; Firefox's is the page's title. */
function startOf(page: Json | undefined, entries: readonly Entry[]): string | undefined {
  const gets = entries.filter(({ method }) => method === "GET");
  const named = normalUrl(String(page?._URL ?? page?.title));
  // Where the page is named, another host's document is one of its frames.
  const mayBePage = ({ isDocument, redirectsTo, url }: Entry): boolean =>
    isDocument && (!named || redirectsTo !== undefined || new URL(url).hostname === new URL(named).hostname);
  const found = gets.find(({ url }) => url === named) ?? gets.find(mayBePage);
  if (!found) return named;
  return gets
    .slice(0, gets.indexOf(found))
    .reduceRight((url, earlier) => (earlier.redirectsTo === url ? earlier.url : url), found.url);
}

/** The page's URL, after any redirect that never crossed the network, or why it cannot be loaded. */
function follow(
  start: string | undefined,
  choices: ReadonlyMap<string, Choice>,
): { url: string } | { fault: string } {
  if (start === undefined)
    return { fault: "No entry is an HTML document: the recording began after the page came." };
  const visited: string[] = [];
  let [first, url] = [start, start];
  while (!visited.includes(url) && visited.length <= MOST_REDIRECTS) {
    visited.push(url);
    const response = choices.get(keyOf({ method: "GET", url }))?.response;
    if (response?.redirectsTo === undefined) {
      if (response && response.bodyBytes > 0) return { url: first };
      const redirects = visited.length - 1;
      const what = redirects === 0 ? "" : `, where ${shortened(start)} leads (redirects: ${redirects}),`;
      return { fault: `The body of ${shortened(url)}${what} is absent or cut off.` };
    }
    if (response.isInternal && url === first) first = response.redirectsTo;
    url = response.redirectsTo;
  }
  const how = visited.includes(url) ? "in a loop" : `more than ${MOST_REDIRECTS} times`;
  return { fault: `${shortened(start)} redirects ${how}.` };
}

/** `entries` are the HTTP ones, in order of time. */
export function pagesOf(
  log: Json,
  entries: readonly Entry[],
  choices: ReadonlyMap<string, Choice>,
  shownAs: string,
  notes: Notes,
): [string, ...string[]] {
  const pages = new Map(listOf(log.pages).map((page) => [String(page.id), page]));
  const loads = [...grouped(entries, ({ pageId }) => pageId)];
  // Beside real pages, entries of no page are a service worker's or the browser's own.
  const ofPages = loads.filter(([id]) => id !== "");
  const starts = (ofPages.length > 0 ? ofPages : loads).map(([id, own]) => startOf(pages.get(id), own));
  const [start, ...laterStarts] = new Set(starts);
  const first = entries.length > 0 ? follow(start, choices) : { fault: "It has no HTTP requests." };
  if ("fault" in first)
    throw new InputError(`${shownAs} lacks the page's own body`, first.fault, ...HOW_TO_EXPORT);
  const later = laterStarts.flatMap((other) => {
    const page = follow(other, choices);
    if ("url" in page) return page.url;
    notes.add("Pages dropped, as their own body is missing", other ?? "one with no document");
    return [];
  });
  return [first.url, ...later];
}
