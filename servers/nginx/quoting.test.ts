import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assignment, literal } from "./quoting.js";

const ESCAPES: Readonly<Record<string, string>> = { t: "\t", r: "\r", n: "\n" };

/** One quoted word, by the rules of nginx's ngx_conf_read_token. */
function read(word: string): string {
  expect(word.replace(/\\./gs, "")).toMatch(/^"[^"]*"$/);
  return word.slice(1, -1).replace(/\\(["'\\trn])/g, (_, next: string) => ESCAPES[next] ?? next);
}

const texts = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom(..."\"'\\$;{}#nrt\n €😀") }),
);

describe("quoting for nginx", () => {
  it("makes one word of any text, which reads back as that text", () => {
    fc.assert(
      fc.property(texts, (text) => read(literal(text)) === text),
      { seed: 1 },
    );
  });

  it("assigns any text in words that nginx can read, with no variable of the text's own", () => {
    const property = fc.property(texts, fc.constantFrom(1, 3000), (unit, times) => {
      const variables: Record<string, string> = { dollar: "$", v: "stale" };
      for (const line of assignment("v", unit.repeat(times))) {
        expect(Buffer.byteLength(line)).toBeLessThan(4096);
        const word = read(line.slice("set $v ".length, -1));
        variables.v = word.replace(/\$(?:\{(\w+)\})?/g, (_, name: string) => variables[name] ?? "expanded");
      }
      return variables.v === unit.repeat(times);
    });
    fc.assert(property, { seed: 1 });
  });
});
