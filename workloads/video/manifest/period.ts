import { InputError } from "../../../harness/errors.js";
import { quoted } from "../../../harness/study/quoted.js";
import { secondsOf } from "./attributes.js";
import { MOST_REPRESENTATIONS } from "./limits.js";
import { HOW_TO_PACKAGE } from "./text.js";
import { childrenOf, type Element } from "./xml.js";

export function checkOnDemand(root: Element): void {
  if (root.name === "SmoothStreamingMedia") {
    throw new InputError(
      "this is a Smooth Streaming manifest, and the player plays only DASH",
      HOW_TO_PACKAGE,
    );
  }
  if (root.name !== "MPD") {
    throw new InputError(
      `this is not a DASH manifest: its root is ${quoted(root.name)}, not "MPD"`,
      HOW_TO_PACKAGE,
    );
  }
  if (root.attributes.type === "dynamic") {
    throw new InputError(
      'this is a live manifest (type="dynamic"), and every trial must play the same video',
      'Let the packager finish, or package the recording again as type="static".',
    );
  }
}

export function onlyPeriodOf(mpd: Element): Element {
  const [period, ...others] = childrenOf(mpd, "Period");
  if (period === undefined)
    throw new InputError("the manifest has no Period, and so no video", HOW_TO_PACKAGE);
  if (others.length > 0) {
    throw new InputError(
      `the manifest has ${others.length + 1} periods, and only one can be played`,
      "Keep one Period and set mediaPresentationDuration to its length, or package the video as one.",
    );
  }
  const representations = childrenOf(period, "AdaptationSet").flatMap((set) =>
    childrenOf(set, "Representation"),
  );
  if (representations.length > MOST_REPRESENTATIONS) {
    throw new InputError(
      `the manifest has more than ${MOST_REPRESENTATIONS} representations, which is the limit`,
    );
  }
  return period;
}

export function periodSOf(mpd: Element, period: Element): number {
  const endS = secondsOf(mpd, "mediaPresentationDuration") ?? 0;
  const periodS =
    secondsOf(period, "duration") ?? Number((endS - (secondsOf(period, "start") ?? 0)).toFixed(5));
  if (periodS > 0 && Number.isFinite(periodS)) return periodS;
  throw new InputError(
    "the manifest gives the video no duration",
    'Give the MPD one, such as mediaPresentationDuration="PT1M30S".',
  );
}
