import { InputError } from "../../../harness/errors.js";
import { quoted } from "../../../harness/study/quoted.js";
import { checkRelative } from "./urls.js";
import type { Element } from "./xml.js";

/** Each can make the player call a server, and playback on demand needs none. */
const CALLING_ELEMENTS = new Set([
  "ClientDataReporting",
  "ContentSteering",
  "EventStream",
  "InbandEventStream",
  "Location",
  "Metrics",
  "PatchLocation",
  "ProducerReferenceTime",
  "ServiceDescription",
  "UTCTiming",
]);
const CALLING_SCHEMES = /^urn:(dvb:dash:fontdownload|mpeg:dash:urlparam):/;
/** dash.js keeps attributes, children and its own notes on one object, so these would pose as the others. */
const POSING_ATTRIBUTES = /^([A-Z_]|baseUri$|url$|originalUrl$|nodeName$|tagName$)/;

function linkOf({ attributes }: Element): string | undefined {
  return Object.entries(attributes).find(([name]) => name.endsWith(":href"))?.[1];
}

function isNeeded(element: Element): boolean {
  return (
    /^[A-Z]/.test(element.name) &&
    !CALLING_ELEMENTS.has(element.name) &&
    !CALLING_SCHEMES.test(element.attributes.schemeIdUri ?? "") &&
    linkOf(element) !== "urn:mpeg:dash:resolve-to-zero:2013"
  );
}

function checkSelfContained(element: Element): void {
  if (element.name === "ContentProtection") {
    throw new InputError(
      "the video is protected by DRM (ContentProtection), and the lab has no licence server",
      "Package it again without encryption.",
    );
  }
  const link = linkOf(element);
  if (link === undefined) return;
  throw new InputError(
    `a ${element.name} is loaded from elsewhere, by xlink:href ${quoted(link)}`,
    "Paste the element into the manifest, or remove it.",
  );
}

/** Refuses or removes, in place, whatever would send the player anywhere but to the segments. */
export function confine(element: Element): void {
  checkSelfContained(element);
  for (const name of Object.keys(element.attributes)) {
    if (POSING_ATTRIBUTES.test(name) || name === "minimumUpdatePeriod") delete element.attributes[name];
  }
  for (const { name, text } of element.children) {
    if (name === "BaseURL" || name === "Location") checkRelative(text, name);
  }
  // dash.js uses the first relative BaseURL alone, and stumbles over an empty one.
  const base = element.children.find(({ name, text }) => name === "BaseURL" && text !== "");
  element.children = element.children.filter((child) =>
    child.name === "BaseURL" ? child === base : isNeeded(child),
  );
  for (const child of element.children) confine(child);
}
