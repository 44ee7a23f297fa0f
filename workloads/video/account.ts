import type { Account, Wanted } from "../../harness/trial/workload.js";
import { MANIFEST_NAME } from "./content.js";
import type { Request } from "./player/log.js";
import type { Presentation } from "./presentation.js";

/** Its size comes from the content, so that neither witness is taken at its word. */
function wantedOf({ url, range }: Request, presentation: Presentation, baseUrl: string): Wanted {
  const path = decodeURIComponent(new URL(url).pathname.slice(new URL(baseUrl).pathname.length));
  const bytes =
    path === MANIFEST_NAME ? Buffer.byteLength(presentation.manifestText) : presentation.fileBytes.get(path);
  if (bytes === undefined) throw new Error(`the player fetched ${url}, which the manifest does not name`);
  if (range === undefined) return { url, bodyBytes: bytes };
  const [first = "", last = ""] = range.split("-");
  return {
    url,
    status: 206,
    bodyBytes: Math.min(last === "" ? bytes : Number(last) + 1, bytes) - Number(first),
  };
}

/** Every response that the player got whole. */
export function accountOf(
  requests: readonly Request[],
  presentation: Presentation,
  baseUrl: string,
): Account {
  return {
    wanted: requests.flatMap((request) =>
      request.response ? [wantedOf(request, presentation, baseUrl)] : [],
    ),
    exchanges: requests.flatMap(({ url, response }) => (response ? [{ url, ...response }] : [])),
  };
}
