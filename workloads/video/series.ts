import type { Series } from "../../harness/study/metric.js";
import type { VideoEvidence } from "./record.js";

/** Each rung from when it was asked for until the next request, and the last until it had arrived. */
function chosenRung({ requests, rungs, endMs }: VideoEvidence): Series {
  const chunks = requests.filter(({ chunk }) => chunk?.track === "video");
  const points = chunks.map(({ chunk, response }, index) => {
    const untilMs = chunks[index + 1]?.requestMs ?? response?.lastByteMs ?? endMs;
    return [untilMs / 1000, (rungs.find(({ id }) => id === chunk?.rungId)?.bitrateBps ?? 0) / 1e6] as const;
  });
  return { title: "chosen rung", unit: "Mbit/s", line: "rung", points, shape: "steps" };
}

export function playbackOverTime(saved: VideoEvidence): Series[] {
  const spans = saved.stalls.map(({ startMs, endMs }) => [startMs / 1000, endMs / 1000] as const);
  const buffer = saved.samples.map(([timeMs, bufferS]) => [timeMs / 1000, bufferS] as const);
  return [
    chosenRung(saved),
    {
      title: "buffer and stalls",
      unit: "s",
      line: "buffer",
      points: buffer,
      shape: "samples",
      bands: { name: "stall", spans },
    },
  ];
}
