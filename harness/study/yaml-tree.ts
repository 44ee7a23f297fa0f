import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type ParsedNode,
  parseAllDocuments,
  visit,
  type YAMLError,
  type YAMLMap,
} from "yaml";
import { InputError } from "../errors.js";
import { errorAt, type Given } from "./draft.js";
import { lineIn } from "./file-text.js";
import { quoted } from "./quoted.js";

export interface Entry {
  readonly key: Given;
  readonly value: Tree;
}

/** YAML in which every scalar is its source text, and every node knows its line. */
export type Tree =
  | { readonly kind: "text"; readonly where: string; readonly text: string }
  | { readonly kind: "list"; readonly where: string; readonly items: readonly Tree[] }
  | { readonly kind: "mapping"; readonly where: string; readonly entries: readonly Entry[] };

const MOST_ALIASED_VALUES = 100_000;
const MOST_DEPTH = 20;
const CLOSERS: Readonly<Record<string, string>> = { "[": "]", "{": "}", '"': '"', "'": "'" };
const PLAIN_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|seq|map)$/;

class TreeBuilder {
  private readonly anchors = new Map<string, { tree: Tree; values: number }>();
  private values = 0;
  private aliasedValues = 0;

  constructor(private readonly whereAt: (offset: number) => string) {}

  build(node: ParsedNode, depth: number): Tree {
    const where = this.whereAt(node.range[0]);
    if (isAlias(node)) return this.resolve(node.source, where);
    if (depth > MOST_DEPTH) throw errorAt({ where }, "nested far deeper than any study is");
    if (node.tag !== undefined && !PLAIN_TAG.test(node.tag)) {
      throw errorAt(
        { where },
        `the tag ${quoted(node.tag)} has no meaning here`,
        'Put text that starts with "!" in quotes.',
      );
    }
    const before = this.values++;
    let tree: Tree;
    if (isMap(node)) tree = { kind: "mapping", where, entries: this.entriesOf(node, depth) };
    else if (isSeq(node))
      tree = { kind: "list", where, items: node.items.map((item) => this.build(item, depth + 1)) };
    else tree = { kind: "text", where, text: node.source };
    if (node.anchor !== undefined) this.anchors.set(node.anchor, { tree, values: this.values - before });
    return tree;
  }

  private resolve(name: string, where: string): Tree {
    const anchor = this.anchors.get(name);
    if (anchor === undefined) {
      const problem = `the alias ${quoted(`*${name}`)} has no finished anchor before it`;
      throw errorAt({ where }, problem, 'Put text that starts with "*" in quotes.');
    }
    this.values += anchor.values;
    this.aliasedValues += anchor.values;
    if (this.aliasedValues > MOST_ALIASED_VALUES) {
      throw errorAt(
        { where },
        `aliases expand to more than ${MOST_ALIASED_VALUES.toLocaleString("en-US")} values`,
      );
    }
    return anchor.tree;
  }

  private entriesOf(map: YAMLMap.Parsed, depth: number): Entry[] {
    const seen = new Map<string, string>();
    return map.items.map((pair) => {
      const key = this.build(pair.key, depth + 1);
      if (key.kind !== "text") throw errorAt(key, `a key must be text, and this is a ${key.kind}`);
      if (key.text === "<<" && isScalar(pair.key) && pair.key.type === "PLAIN") {
        throw errorAt(
          key,
          'merge keys ("<<") are not read',
          "Write the keys out, or alias the whole mapping.",
        );
      }
      const name = key.text.trim().normalize("NFC");
      const first = seen.get(name);
      if (first !== undefined)
        throw errorAt(key, `duplicate key ${quoted(key.text)}`, `It is also at ${first}.`);
      seen.set(name, key.where);
      const value: Tree = pair.value === null ? { ...key, text: "" } : this.build(pair.value, depth + 1);
      return { key, value };
    });
  }
}

function isBlank({ contents, errors }: Document.Parsed): boolean {
  return errors.length === 0 && (contents === null || (isScalar(contents) && contents.source === ""));
}

/** Where a bracket or quote opens that is never closed. The parser notices only some lines later. */
function unclosedBefore(offset: number, document: Document.Parsed, source: string): number | undefined {
  let opening: number | undefined;
  visit(document, {
    Value(_key, node, ancestors) {
      const [start = 0, end = 0] = node.range ?? [];
      if (start >= offset || ancestors.length > 2 * MOST_DEPTH) return visit.BREAK;
      const closer = isScalar(node) || node.flow ? CLOSERS[source.charAt(start)] : undefined;
      if (
        closer !== undefined &&
        !source
          .slice(start + 1, end)
          .trimEnd()
          .endsWith(closer)
      )
        opening = start;
      return undefined;
    },
  });
  return opening;
}

function syntaxError(error: YAMLError, document: Document.Parsed, source: string, path: string): InputError {
  const opening = unclosedBefore(error.pos[0], document, source);
  const offset = opening ?? Math.min(error.pos[0], source.trimEnd().length);
  const line = source.slice(0, offset).split("\n").length;
  const text = source.split("\n")[line - 1] ?? "";
  const place = { where: lineIn(path, line) };
  if (opening !== undefined) {
    return errorAt(
      place,
      `not valid YAML: the ${source.charAt(opening)} in ${quoted(text.trim())} is never closed`,
    );
  }
  if (error.code === "TAB_AS_INDENT" || /^ *\t/.test(text)) {
    return errorAt(place, "a tab is used to indent, which YAML does not allow", "Indent with spaces.");
  }
  if (/[:-]\u00a0/.test(text)) {
    return errorAt(place, "a no-break space stands where YAML needs a plain one", "Type the space again.");
  }
  return errorAt(place, `not valid YAML: ${quoted(text.trim())}`, `${quoted(error.message).slice(1, -1)}.`);
}

export function parseTree(source: string, path: string): Tree {
  const lines = new LineCounter();
  // The failsafe schema leaves `off` and `010` as text. The library's duplicate check takes quadratic time.
  const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, lineCounter: lines } as const;
  const [document, second] = parseAllDocuments(source, options).filter((each) => !isBlank(each));
  const whereAt = (offset: number): string => lineIn(path, lines.linePos(offset).line);
  const error = document?.errors[0];
  if (document && error) throw syntaxError(error, document, source, path);
  if (second !== undefined) {
    throw errorAt(
      { where: whereAt(second.range[0]) },
      "a second document starts here",
      "A file holds one study.",
    );
  }
  if (!document?.contents) {
    throw new InputError(`${path}: the study file is empty`, 'The least that it needs is "workload: NAME".');
  }
  return new TreeBuilder(whereAt).build(document.contents, 0);
}
