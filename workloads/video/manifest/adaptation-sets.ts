import { InputError } from "../../../harness/errors.js";
import { quoted } from "../../../harness/study/quoted.js";
import type { Rung, Track } from "../presentation.js";
import { numberOf, required } from "./attributes.js";
import { segmentInfoOf, withCommonAttributes } from "./inheritance.js";
import { within } from "./refusal-place.js";
import { type Reading, type Segments, segmentsOf } from "./segments.js";
import { baseUrlOf, checkLength, pathOf } from "./urls.js";
import { childrenOf, type Element } from "./xml.js";

/** A rung whose files have not been measured yet. */
export type ListedRung = Omit<Rung, "headerPaths" | "chunks"> & Segments;

export interface ListedTrack {
  readonly kind: Track["kind"];
  readonly rungs: readonly ListedRung[];
}

const BARE_FILE: Element = { name: "SegmentBase", attributes: {}, children: [], text: "" };

function isAside(element: Element): boolean {
  return childrenOf(element, "EssentialProperty").some(({ attributes }) =>
    /dashif\.org\/(guidelines\/)?(trickmode|thumbnail_tile)$/.test(attributes.schemeIdUri ?? ""),
  );
}

function kindOf(set: Element, first: Element): Track["kind"] {
  const { mimeType = "", codecs = "" } = withCommonAttributes(set, first).attributes;
  if (isAside(set) || isAside(first) || /stpp|vtt|ttml/.test(codecs)) return "other";
  if (childrenOf(set, "ContentComponent").length > 1) {
    throw new InputError(
      "an AdaptationSet has video and audio multiplexed (several ContentComponents), which the player refuses",
      "Package them as separate adaptation sets.",
    );
  }
  if (mimeType.startsWith("video/")) return "video";
  return mimeType.startsWith("audio/") ? "audio" : "other";
}

function rungOf(
  levels: readonly Element[],
  element: Element,
  kind: Track["kind"],
  parentUrl: string,
  reading: Reading,
): ListedRung {
  const { id = "", codecs = "" } = element.attributes;
  const mimeType = required(element.attributes.mimeType, element, "mimeType");
  const bandwidth = numberOf(element, "bandwidth", kind === "other" ? 0 : 1);
  if (kind !== "other") {
    for (const name of ["id", "codecs", "bandwidth"]) required(element.attributes[name], element, name);
  }
  checkLength(id);
  const [width, height] = [numberOf(element, "width", 0), numberOf(element, "height", 0)];
  const baseUrl = baseUrlOf(element, parentUrl);
  const info = segmentInfoOf([...levels, element]) ?? BARE_FILE;
  const isSidecar =
    kind === "other" && (info === BARE_FILE || (info.name === "SegmentBase" && !/mp4|webm/.test(mimeType)));
  const segments = isSidecar
    ? { headers: [{ path: pathOf("", baseUrl) }], media: [] }
    : segmentsOf(
        { info, baseUrl, mimeType, values: { RepresentationID: id, Bandwidth: bandwidth } },
        reading,
      );
  return {
    id,
    bitrateBps: bandwidth ?? 0,
    mimeType,
    codecs,
    ...(width && { width }),
    ...(height && { height }),
    ...segments,
  };
}

/** A set gives two tracks where only some of its representations are for trick play. */
export function tracksOf(period: Element, set: Element, periodUrl: string, reading: Reading): ListedTrack[] {
  const baseUrl = baseUrlOf(set, periodUrl);
  const all = childrenOf(set, "Representation");
  return [all.filter((element) => !isAside(element)), all.filter(isAside)].flatMap((elements) => {
    if (elements[0] === undefined) return [];
    const kind = kindOf(set, elements[0]);
    const ids = new Set<string>();
    const rungs = elements.map((element, index) => {
      const { id } = element.attributes;
      return within(`representation ${id ? quoted(id) : `number ${index + 1}`}`, () => {
        if (id && ids.has(id))
          throw new InputError("its id is used twice", "Give each representation its own.");
        ids.add(id ?? "");
        return rungOf([period, set], withCommonAttributes(set, element), kind, baseUrl, reading);
      });
    });
    return [{ kind, rungs: rungs.toSorted((a, b) => a.bitrateBps - b.bitrateBps) }];
  });
}
