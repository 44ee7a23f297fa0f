import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { baseLayer, type Layer, layerPath } from "../../../harness/toolbox/layer.js";
import { importFolder } from "../import/folder.js";
import type { Mirror } from "../mirror/mirror.js";
import { hashOfSources } from "./recipe.js";
import type { BuiltInSite } from "./sites.js";

export const documentationLayer: Layer = {
  name: "documentation",
  title: "three manuals from Debian, as real sites",
  parent: baseLayer,
  diskBytes: 50e6,
};

interface Manual {
  readonly name: string;
  readonly help: string;
  /** Below `/usr/share`. */
  readonly folder: string;
  readonly page: string;
  /** What stylesheets and scripts ask for, which the page itself does not name. */
  readonly indirect?: RegExp;
  readonly roughBytes: number;
}

const MANUALS: readonly Manual[] = [
  {
    name: "python-docs",
    help: "Python's built-in types: a very long page with small stylesheets and scripts",
    folder: "doc/python3.13/html",
    page: "library/stdtypes.html",
    indirect: /^_static\/basic\.css$/,
    roughBytes: 110e3,
  },
  {
    name: "cryptography-docs",
    help: "a page of the cryptography library's manual: jQuery and web fonts",
    folder: "doc/python-cryptography-doc/html",
    page: "fernet.html",
    indirect: /^_static\/.*\.woff2$/,
    roughBytes: 1.1e6,
  },
  // Not GTK 4's, which fetches a search index after the load event, so that loads would differ.
  {
    name: "gtk-docs",
    help: "GTK 3's widget gallery: some sixty pictures and no script",
    folder: "gtk-doc/html/gtk3",
    page: "ch03.html",
    roughBytes: 600e3,
  },
];

const LOADED_BY_TAG =
  /<(?:img|script|link(?=[^>]*rel="[^"]*(?:stylesheet|icon)))\b[^>]*?\s(?:src|href)="([^"]+)"/g;

function buildManual({ name, folder, page, indirect }: Manual, into: string): Mirror {
  const root = layerPath(documentationLayer);
  const path = join(root, "usr/share", folder);
  const hostname = `${name}.test`;
  const tags = readFileSync(join(path, page), "utf8").matchAll(LOADED_BY_TAG);
  const named = [...tags].map(([, url = ""]) =>
    new URL(url, `https://${hostname}/${page}`).pathname.slice(1),
  );
  const only = (file: string): boolean => file === page || named.includes(file) || !!indirect?.test(file);
  return importFolder(path, name, into, { root, hostname, page, only });
}

export const DOCUMENTATION_SITES: readonly BuiltInSite[] = MANUALS.map((manual) => ({
  name: manual.name,
  help: manual.help,
  synthetic: false,
  layer: documentationLayer,
  roughBytes: manual.roughBytes,
  recipe: () =>
    `${basename(layerPath(documentationLayer))} ${hashOfSources(["built-in/documentation.ts", "import/folder.ts", "mirror"])}`,
  build: (into) => buildManual(manual, into),
}));
