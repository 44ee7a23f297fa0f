import { isFair } from "../../harness/lab/tuning.js";
import type { Disclosure } from "../../harness/results/run.js";
import { type Levels, optionalSettingOf, settingOf } from "../../harness/study/factor.js";
import { inputNameOf } from "../../harness/study/input-factor.js";
import { quoted } from "../../harness/study/quoted.js";
import type { Client } from "../../harness/trial/client.js";
import { longestChunkS, manifestOf, playbackS } from "./content.js";
import { bufferFactor, playbackFactor, secondsOf } from "./factors.js";
import { chunkFactor, ladderFactor, resolutionFactor } from "./ladder/factors.js";
import { isPadded, loopS, recipesOf } from "./ladder/recipe.js";
import { ownContent } from "./own-content.js";
import { dashjsRuleOf, ruleConstants } from "./rules/factors.js";

/** dash.js looks at its buffer this often when it is full. */
const SCHEDULER_STEP_S = 0.5;

function ladderDisclosure(settings: Levels): Disclosure {
  const recipes = recipesOf(settings);
  const picture = settingOf(settings, resolutionFactor).join("x");
  const source =
    recipes[0]?.source === undefined ? "a synthetic test picture" : quoted(inputNameOf(recipes[0].source));
  const standIn = `The video is a small picture (${picture}) padded to the full bitrates. The network carries every byte, but decoding costs far less than for 4K.`;
  return {
    notes: [
      `The ladder is H.264 at a constant bitrate, from ${source}; ${loopS(settingOf(settings, chunkFactor))} s of it repeat under new URLs.`,
    ],
    standIns: recipes.some(isPadded) ? [standIn] : [],
  };
}

export function discloseVideo(settings: Levels, { media }: Client): Disclosure {
  const { notes = [], standIns } = manifestOf(settings)
    ? { standIns: trackNotes(settings) }
    : ladderDisclosure(settings);
  return {
    changes: media && isFair(settings) ? [media.largeQuota] : [],
    standIns,
    notes: [
      ...notes,
      "dash.js played muted, with no time limit on a request, and asked again for any that broke off. Nothing came from the browser's cache.",
      dashjsRuleOf(settings)
        ? "dash.js's own rules ran with its helpers, which may abandon a chunk or fetch one again."
        : "Under bb, rb or a rule of your own, every rule of dash.js was off, and the rule ran off the receiver's cores.",
      "CPU, packets and ping cover the whole playback, with the time in which the buffer was full.",
    ],
  };
}

function trackNotes(settings: Levels): string[] {
  const level = manifestOf(settings);
  const count = level
    ? ownContent(level).presentation.tracks.filter(({ kind }) => kind === "video").length
    : 0;
  if (level === undefined || count < 2) return [];
  return [
    `${quoted(inputNameOf(level))} has ${count} video adaptation sets, and dash.js stays in one unless the manifest lets it switch. To make them one ladder, give ffmpeg -adaptation_sets "id=0,streams=v id=1,streams=a".`,
  ];
}

function cellWarnings(settings: Levels): (string | false)[] {
  const { reservoirS, cushionS } = ruleConstants(settings);
  const neededS = Math.ceil(reservoirS + cushionS + longestChunkS(settings) + SCHEDULER_STEP_S);
  const manifest = manifestOf(settings);
  return [
    settings.abr === "bb" &&
      secondsOf(settings, bufferFactor) < neededS &&
      `bb may never reach the top rung: its reservoir, its cushion and a chunk need a --buffer of ${neededS}s.`,
    manifest !== undefined &&
      playbackS(settings) < secondsOf(settings, playbackFactor) &&
      `${quoted(inputNameOf(manifest))} ends after ${Number(playbackS(settings).toFixed(1))} s, and so do its trials.`,
  ];
}

export function videoForewarnings(cells: readonly Levels[]): string[] {
  const lone = new Set(
    cells.flatMap((cell) => (optionalSettingOf(cell, ladderFactor)?.length === 1 ? [cell.ladder] : [])),
  );
  const all = [
    lone.size > 1 &&
      `A comma sweeps, so these are ${lone.size} ladders of one rung each. For one ladder, write --ladder ${[...lone].join("+")}.`,
    ...cells.flatMap(cellWarnings),
    ...cells.flatMap(trackNotes),
  ];
  return [...new Set(all.filter((warning) => warning !== false))];
}
