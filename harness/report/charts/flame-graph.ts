import type { FlameExhibit } from "../../study/exhibit.js";
import { figure } from "../figures.js";
import { html, type Markup } from "../markup.js";
import { counted, shortened } from "../prose.js";

const WIDTH = 1000;
const ROW_HEIGHT = 14;
const CHARACTER_WIDTH = 6.1;
const LEAST_SHARE = 0.004;
const MOST_BOXES = 600;
const MOST_ROWS = 64;
const LONGEST_NAME = 120;
const TONES = 3;

interface Node {
  samples: number;
  readonly callees: Map<string, Node>;
}

export interface Box {
  readonly name: string;
  readonly depth: number;
  /** In samples. */
  readonly from: number;
  readonly samples: number;
}

function treeOf(stacks: FlameExhibit["stacks"]): Node {
  const root: Node = { samples: 0, callees: new Map() };
  for (const [frames, samples] of stacks) {
    let node = root;
    root.samples += samples;
    for (const frame of frames.slice(0, MOST_ROWS)) {
      const callee = node.callees.get(frame) ?? { samples: 0, callees: new Map() };
      node.callees.set(frame, callee);
      callee.samples += samples;
      node = callee;
    }
  }
  return root;
}

function boxesAbove(node: Node, depth: number, start: number, leastSamples: number): Box[] {
  let from = start;
  return [...node.callees]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, callee]) => {
      const box = { name, depth, from, samples: callee.samples };
      from += callee.samples;
      return box.samples < leastSamples
        ? []
        : [box, ...boxesAbove(callee, depth + 1, box.from, leastSamples)];
    });
}

/** The widest boxes. A caller is at least as wide as its callee, so none is left hanging. */
export function boxesOf(stacks: FlameExhibit["stacks"]): { total: number; boxes: Box[] } {
  const root = treeOf(stacks);
  const boxes = boxesAbove(root, 0, 0, LEAST_SHARE * root.samples)
    .sort((a, b) => b.samples - a.samples || a.depth - b.depth)
    .slice(0, MOST_BOXES);
  return { total: root.samples, boxes };
}

/** Tones only tell neighbours apart. A name in brackets is a library without symbols, and grey. */
function toneOf(name: string): string {
  if (name.startsWith("[")) return "bare";
  return `tone${[...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % TONES}`;
}

export function flameGraph({ stacks }: FlameExhibit, description: string): Markup {
  const { total, boxes } = boxesOf(stacks);
  const rows = Math.max(0, ...boxes.map(({ depth }) => depth + 1));
  const drawn = boxes.map(({ name, depth, from, samples }) => {
    const [x, width] = [(WIDTH * from) / total, (WIDTH * samples) / total];
    const y = (rows - 1 - depth) * ROW_HEIGHT;
    const room = Math.floor((width - 4) / CHARACTER_WIDTH);
    const tip = `${shortened(name, LONGEST_NAME)}: ${counted(samples, "sample")}, ${figure((100 * samples) / total)}%`;
    return html`<rect class="${toneOf(name)}" x="${x.toFixed(1)}" y="${y}" width="${width.toFixed(1)}" height="${ROW_HEIGHT}"><title>${tip}</title></rect>${
      room >= 4 && html`<text x="${(x + 2).toFixed(1)}" y="${y + 10.5}">${shortened(name, room)}</text>`
    }`;
  });
  return html`<div class="flame"><svg viewBox="0 0 ${WIDTH} ${rows * ROW_HEIGHT}" role="img" aria-label="${description}">${drawn}</svg></div>`;
}
