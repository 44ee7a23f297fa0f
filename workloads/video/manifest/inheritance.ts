import { numberOf } from "./attributes.js";
import { childOf, childrenOf, type Element } from "./xml.js";

/** In dash.js's order of precedence. */
const SEGMENT_INFOS = ["SegmentBase", "SegmentList", "SegmentTemplate"];

/** The child's attributes hide the parent's, and so does each kind of element that the child has. */
function merged(parent: Element, child: Element): Element {
  const own = new Set(child.children.map(({ name }) => name));
  return {
    ...child,
    attributes: { ...parent.attributes, ...child.attributes },
    children: [...parent.children.filter(({ name }) => !own.has(name)), ...child.children],
  };
}

/** `levels` runs from the period down to the representation. */
export function segmentInfoOf(levels: readonly Element[]): Element | undefined {
  for (const name of SEGMENT_INFOS) {
    const found = levels.flatMap((level) => childOf(level, name) ?? []);
    if (found.length > 0) return found.reduce(merged);
  }
  return undefined;
}

export function withCommonAttributes(set: Element, representation: Element): Element {
  const common = Object.entries(set.attributes).filter(([name]) =>
    /^(codecs|mimeType|width|height)$/.test(name),
  );
  return { ...representation, attributes: { ...Object.fromEntries(common), ...representation.attributes } };
}

/** dash.js requests the first file of a list @startNumber times. A list needs no numbers, so they start at 1. */
export function renumberLists(element: Element, inheritedStart = 1): void {
  let start = inheritedStart;
  for (const list of childrenOf(element, "SegmentList")) {
    start = numberOf(list, "startNumber", 0) ?? start;
    const end = numberOf(list, "endNumber", start);
    if (end !== undefined) list.attributes.endNumber = String(end - start + 1);
    delete list.attributes.startNumber;
  }
  for (const child of element.children) renumberLists(child, start);
}
