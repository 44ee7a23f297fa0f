import { createRequire } from "node:module";
import type * as ParseXml from "@rgrove/parse-xml";
import { InputError } from "../../../harness/errors.js";
import { quoted } from "../../../harness/study/quoted.js";
import { MOST_NESTING } from "./limits.js";

export interface Element {
  /** Without its namespace prefix, which dash.js ignores on elements. */
  readonly name: string;
  readonly attributes: Record<string, string>;
  children: Element[];
  readonly text: string;
}

export function childrenOf(element: Element, name: string): Element[] {
  return element.children.filter((child) => child.name === name);
}

/** Of several, dash.js keeps the last. */
export function childOf(element: Element, name: string): Element | undefined {
  return element.children.findLast((child) => child.name === name);
}

function tooDeep(): InputError {
  return new InputError(`its elements are nested more than ${MOST_NESTING} deep, which is the limit`);
}

function elementOf(xml: typeof ParseXml, node: ParseXml.XmlElement, depth: number): Element {
  if (depth > MOST_NESTING) throw tooDeep();
  const children = node.children.filter((child) => child instanceof xml.XmlElement);
  return {
    name: node.name.slice(node.name.lastIndexOf(":") + 1),
    attributes: Object.fromEntries(
      Object.entries(node.attributes).map(([name, value]) => [name, value.trim()]),
    ),
    children: children.map((child) => elementOf(xml, child, depth + 1)),
    text: children.length === 0 ? node.text.trim() : "",
  };
}

export function parseElements(text: string): Element {
  // Loaded here, so that commands which read no manifest do not wait for it.
  const xml: typeof ParseXml = createRequire(import.meta.url)("@rgrove/parse-xml");
  if (text.includes("<!DOCTYPE") && text.includes("<!ENTITY")) {
    throw new InputError(
      "its DOCTYPE declares entities, which the player does not expand",
      "Write their values in place, and remove the DOCTYPE.",
    );
  }
  // XML allows nothing before the declaration, but people save blank lines and comments there.
  const undeclared = text.replace(/<\?xml\s[^<>]*>/, (declaration) => declaration.replace(/./g, " "));
  try {
    return elementOf(xml, xml.parseXml(undeclared).root as ParseXml.XmlElement, 1);
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep();
    if (!(error instanceof xml.XmlError)) throw error;
    const [cause = ""] = error.message.split(" (line ");
    throw new InputError(
      `broken XML in line ${error.line}: ${quoted(cause).slice(1, -1)}`,
      `Near column ${error.column}: ${quoted(error.excerpt.trim())}`,
    );
  }
}

const ESCAPES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ESCAPES[character] ?? character);
}

function written({ name, attributes, children, text }: Element, indent: string): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(value)}"`);
  const opening = `${indent}<${name}${pairs.join("")}`;
  if (children.length === 0)
    return text === "" ? `${opening}/>\n` : `${opening}>${escaped(text)}</${name}>\n`;
  return `${opening}>\n${children.map((child) => written(child, `${indent} `)).join("")}${indent}</${name}>\n`;
}

export function writeElements(root: Element): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n${written(root, "")}`;
}
