import type { Kind } from "./plan.js";
import { type Random, seededRandom } from "./random.js";

export type TextKind = Exclude<Kind, "image">;

const SYLLABLES = "ta re in on de co ma li se po vi nu ka el or mi su ba fe gra".split(" ");
const PROPERTIES = "margin padding width height top left font-size line-height border-radius gap".split(" ");
const KEYWORDS = [
  "display:flex",
  "display:none",
  "position:relative",
  "overflow:hidden",
  "text-align:center",
];

type Line = (random: Random, word: () => string) => string;

function several(random: Random, most: number, make: () => string): string[] {
  return Array.from({ length: 1 + random.below(most) }, make);
}

const paragraph: Line = (random, word) => `<p>${several(random, 24, word).join(" ")}.</p>`;

/** Matches no element. */
const rule: Line = (random, word) => {
  const declaration = (): string =>
    random.uniform() < 0.5
      ? random.pick(KEYWORDS)
      : `${random.pickSkewed(PROPERTIES)}:${4 * random.below(12)}px`;
  return `.${word()} .${word()}{${several(random, 5, declaration).join(";")}}`;
};

/** Parsed, but never called. */
const moduleFunction: Line = (random, word) => {
  const statements = [
    () => `if(void 0===e.${word()})return null;`,
    () => `this.${word()}=t.${word()}||{};`,
    () => `for(var r=0;r<e.length;r++)t.push(e[r].${word()});`,
    () => `Object.defineProperty(t,"${word()}",{enumerable:!0,value:${random.below(100)}});`,
    () => `e.prototype.${word()}=function(){return this.${word()}.apply(this,arguments)};`,
    () => `n=n.${word()}(e,"${word()}");`,
  ];
  return `modules.${word()}=function(e,t,n){${several(random, 4, () => random.pick(statements)()).join("")}};`;
};

/**
 * `length` exceeds the largest object of the kind. `ratio` is of decoded to wire bytes, and stays
 * far enough under what gzip achieves here for any version of zlib.
 */
const CORPORA: Readonly<Record<TextKind, { line: Line; length: number; ratio: number }>> = {
  document: { line: paragraph, length: 300e3, ratio: 2.3 },
  stylesheet: { line: rule, length: 500e3, ratio: 3.5 },
  script: { line: moduleFunction, length: 2e6, ratio: 3.8 },
};

const corpora = new Map<TextKind, string>();

function writeCorpus(kind: TextKind): string {
  const random = seededRandom(`corpus ${kind}`);
  const words = Array.from(
    { length: 3000 },
    () => `${several(random, 3, () => random.pick(SYLLABLES)).join("")}${random.pick(SYLLABLES)}`,
  );
  const word = (): string => random.pickSkewed(words);
  let text = "";
  while (text.length < CORPORA[kind].length) text += `${CORPORA[kind].line(random, word)}\n`;
  return text;
}

/** Whole lines that do nothing, and compress to less than `wireBytes`. */
export function filler(kind: TextKind, wireBytes: number, random: Random): string {
  // Cutting from one long text is much faster than writing each object's own.
  const corpus = corpora.get(kind) ?? writeCorpus(kind);
  corpora.set(kind, corpus);
  // A short text has less to refer back to.
  const ratio = 1 + (CORPORA[kind].ratio - 1) * (wireBytes / (wireBytes + 600));
  const length = Math.floor(wireBytes * ratio);
  const start = corpus.lastIndexOf("\n", random.below(corpus.length - length)) + 1;
  return corpus.slice(start, corpus.lastIndexOf("\n", start + length) + 1);
}
