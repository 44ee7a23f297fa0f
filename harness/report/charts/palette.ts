import { html, type Markup } from "../markup.js";

/** Okabe and Ito's colours, which stay apart for colour-blind readers. Shapes say the same again. */
export const STYLES = [
  { light: "#0072b2", dark: "#56b4e9", shape: "M-1,0A1,1 0 1 0 1,0A1,1 0 1 0 -1,0Z" },
  { light: "#d55e00", dark: "#f59b42", shape: "M0,-1.3L1.3,0L0,1.3L-1.3,0Z" },
  { light: "#009e73", dark: "#35c99f", shape: "M-.9,-.9H.9V.9H-.9Z" },
  { light: "#b8578f", dark: "#e59cc4", shape: "M0,-1.2L1.2,.9H-1.2Z" },
  { light: "#a67c00", dark: "#f0e442", shape: "M0,1.2L1.2,-.9H-1.2Z" },
  { light: "#555555", dark: "#c8c8c8", shape: "M-.4,-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z" },
] as const;

export const DASHES: readonly (readonly number[])[] = [
  [1, 0],
  [6, 3],
  [1.5, 2.5],
  [8, 3, 1.5, 3],
];

export const OFFERED_OPACITY = 0.16;
export const BAND_OPACITY = 0.22;

const INDEXES = STYLES.map((_, index) => index);

/** Scales over a field that holds an index into `STYLES`. */
export const COLOUR_SCALE = { domain: INDEXES, range: STYLES.map(({ light }) => light) };
export const SHAPE_SCALE = { domain: INDEXES, range: STYLES.map(({ shape }) => shape) };
export const DASH_SCALE = { domain: DASHES.map((_, index) => index), range: DASHES.map((dash) => [...dash]) };

/** Charts are drawn in the light colours; these rules turn them into the dark ones. */
export const DARK_RULES = STYLES.map(
  ({ light, dark }) => `[fill="${light}"] { fill: ${dark}; } [stroke="${light}"] { stroke: ${dark}; }`,
).join("\n");

/** Legends are HTML, so that long names wrap. Each name takes the style of its place in the list. */
export function colourKeys(names: readonly string[]): Markup[] {
  return STYLES.slice(0, names.length).map(
    ({ light, shape }, index) =>
      html`<span><svg class="key" viewBox="-1.5 -1.5 3 3" aria-hidden="true"><path d="${shape}" fill="${light}"/></svg>${names[index]}</span>`,
  );
}

export function offeredKey(name: string, fill = "currentColor", opacity = OFFERED_OPACITY): Markup {
  return html`<span><svg class="key dash" viewBox="0 0 24 12" aria-hidden="true"><path d="M0,0H24V12H0Z" fill="${fill}" opacity="${opacity}"/></svg>${name}</span>`;
}

/** For a side's shaded stretches of time. */
export function bandKey(name: string, side: number): Markup {
  return offeredKey(name, STYLES[side]?.light, BAND_OPACITY);
}

export function dashKeys(names: readonly string[]): Markup[] {
  return DASHES.slice(0, names.length).map(
    (dash, index) =>
      html`<span><svg class="key dash" viewBox="0 0 24 12" aria-hidden="true"><path d="M0,6H24" stroke="currentColor" stroke-width="1.6" stroke-dasharray="${dash.join()}"/></svg>${names[index]}</span>`,
  );
}

/** For lines that differ in both colour and dashes. */
export function lineKeys(names: readonly string[]): Markup[] {
  return STYLES.slice(0, names.length).map(
    ({ light }, index) =>
      html`<svg class="key dash" viewBox="0 0 24 12" aria-hidden="true"><path d="M0,6H24" stroke="${light}" stroke-width="2" stroke-dasharray="${DASHES[index % DASHES.length]?.join()}"/></svg>${names[index]}`,
  );
}
