import { protocolLabel } from "../lab/protocol.js";
import { percent } from "../report/figures.js";
import { causeText } from "../report/limits.js";
import { describeLevels } from "../study/naming.js";
import type { Schema } from "../study/study.js";
import { labelRate } from "../study/units.js";
import { type Account, type Entry, protocolText, rateText, text, warningPassages } from "./account.js";
import { lastOf } from "./inquiry.js";
import type { Knee, Point } from "./knee.js";

function rate(mbps: number): string {
  return labelRate(Math.round(mbps * 1e6));
}

function errorsOf({ results }: Point): string[] {
  return [...new Set(results.flatMap(({ errors }) => errors))];
}

function findingOf({ points, behind, kneeMbps, isOutOfTime, rangeMbps: [low, high] }: Knee): string {
  const [baseline = "", candidate = ""] = (points[0]?.results ?? []).map(({ name }) => protocolLabel(name));
  const falls = `more than ${percent(behind)} behind ${baseline}`;
  if (low !== null && high !== null) {
    const about = kneeMbps === null ? "" : ` from about ${rate(kneeMbps)}`;
    return `${candidate} falls ${falls}${about}: it keeps up at ${rate(low)}, and is behind at ${rate(high)}.`;
  }
  if (high !== null)
    return `${candidate} is ${falls} at ${rate(high)}, and no lower rate showed it keeping up. Try a lower --from, or more --rounds.`;
  if (low === null) {
    const advice = points.some((point) => errorsOf(point).length > 0)
      ? "Trials failed: see the warnings."
      : `Try ${isOutOfTime ? "a larger --max-time" : "more --rounds"}.`;
    return `No rate showed whether ${candidate} is ${falls}. ${advice}`;
  }
  const isHighest = low === points.at(-1)?.linkMbps;
  return `${candidate} is not ${falls} at ${rate(low)}${isHighest ? ", the highest rate tried" : ", and no higher rate was decided"}.`;
}

function entryOf(point: Point): Entry {
  const { gain, bottleneck } = lastOf(point);
  const limit = bottleneck ? `; ${causeText(bottleneck)}` : "";
  const [baseline = lastOf(point)] = point.results;
  const rates = `${rateText(baseline).replace(" Mbit/s", "")} to ${rateText(lastOf(point))}`;
  return { name: rate(point.linkMbps), gain, remark: `${point.standing}; ${rates}${limit}` };
}

export function accountOfKnee(knee: Knee, schema: Schema): Account {
  const { points, rangeMbps, isOutOfTime } = knee;
  const first = points.find(({ linkMbps }) => linkMbps === rangeMbps[1]);
  const notes = [
    ...(isOutOfTime ? ["--max-time ended the search before the range was as narrow as it can be."] : []),
    ...(points.some(({ standing, linkMbps }) => standing === "behind" && linkMbps < (rangeMbps[0] ?? 0))
      ? ["It was also behind at a rate below one at which it kept up, so the gap has more than one cause."]
      : []),
    ...points.flatMap((point) =>
      errorsOf(point).map((error) => `A trial failed at ${rate(point.linkMbps)}: ${error}.`),
    ),
  ];
  return {
    title: `quicgap knee: ${describeLevels(schema, knee.factors)}`,
    finding: findingOf(knee),
    passages: [
      {
        title: "The change in goodput at each rate",
        folders: points.map(({ folder }) => folder),
        blocks: [{ kind: "gains", entries: points.map(entryOf) }],
      },
      ...(first
        ? [
            {
              title: `At ${rate(first.linkMbps)}`,
              blocks: first.results.map((each) => text(protocolText(each))),
            },
          ]
        : []),
      ...warningPassages([...notes, ...knee.warnings]),
    ],
  };
}
