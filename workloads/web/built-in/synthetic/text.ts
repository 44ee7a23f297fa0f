import { filler, type TextKind } from "./filler.js";
import type { Kind, PlannedObject } from "./plan.js";
import { type Random, seededRandom } from "./random.js";
import { leastBytes } from "./sizes.js";

function urlsOf({ children }: PlannedObject, kind: Kind): string[] {
  return children.filter((child) => child.kind === kind).map(({ url }) => url);
}

/** The element that shows a stylesheet's background. A browser does not fetch an unused one. */
function idOf(imageUrl: string): string {
  return `b${/(\d+)\.png$/.exec(imageUrl)?.[1]}`;
}

function stylesheet(object: PlannedObject, padding: string): string[] {
  return [
    ...urlsOf(object, "stylesheet").map((url) => `@import url("${url}");`),
    ...urlsOf(object, "image").map((url) => `#${idOf(url)}{background:url("${url}") 0 0/cover}`),
    padding,
  ];
}

/** Scripts and images that are added before the load event hold it back; `fetch()` would not. */
function script(object: PlannedObject, padding: string): string[] {
  return [
    "(function(){var modules={};",
    padding,
    'function add(tag,url){var e=document.createElement(tag);e.src=url;(document.getElementById("added")||document.head).append(e)}',
    ...urlsOf(object, "script").map((url) => `add("script","${url}");`),
    ...urlsOf(object, "image").map((url) => `add("img","${url}");`),
    "})();",
  ];
}

function document(object: PlannedObject, padding: string, site: SiteText, random: Random): string[] {
  const isPage = new URL(object.url).pathname === "/";
  const scripts = urlsOf(object, "script").map(
    (url) => `<script src="${url}"${random.pick(["", " async", " defer"])}></script>`,
  );
  const inHead = scripts.splice(0, 2);
  const title = isPage ? site.name : "synthetic frame";
  return [
    `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title>`,
    '<link rel="icon" href="data:,">',
    "<style>body{font-family:sans-serif;margin:2em}img,i{display:inline-block;width:96px;height:72px;margin:2px}</style>",
    ...urlsOf(object, "stylesheet").map((url) => `<link rel="stylesheet" href="${url}">`),
    ...inHead,
    `</head><body><h1>${title}</h1>`,
    "<p>This page is synthetic: quicgap generated it, and it copies no real site.</p>",
    ...urlsOf(object, "image").map((url) => `<img src="${url}" alt="">`),
    ...(isPage ? site.backgroundUrls.map((url) => `<i id="${idOf(url)}"></i>`) : []),
    ...urlsOf(object, "document").map((url) => `<iframe src="${url}"></iframe>`),
    '<div id="added"></div>',
    padding,
    ...scripts,
    // Waits for the stylesheets and forces a layout, so that backgrounds start before the load event.
    "<script>document.body.offsetHeight</script></body></html>",
  ];
}

export interface SiteText {
  readonly name: string;
  /** Of all its stylesheets. */
  readonly backgroundUrls: readonly string[];
}

export function siteText(name: string, objects: readonly PlannedObject[]): SiteText {
  const stylesheets = objects.filter(({ kind }) => kind === "stylesheet");
  return { name, backgroundUrls: stylesheets.flatMap((object) => urlsOf(object, "image")) };
}

export function textOf(object: PlannedObject, kind: TextKind, site: SiteText): string {
  const random = seededRandom(object.url);
  const padding = filler(kind, object.wireBytes - leastBytes(object), random);
  return { document, stylesheet, script }[kind](object, padding, site, random).join("\n");
}
