import { ENDS, type End, STAGES, type Stage } from "../profile/stage-rules.js";
import { capitalised } from "../report/prose.js";
import type { Evidence } from "../results/evidence.js";
import type { Exhibit, TableExhibit } from "../study/exhibit.js";
import { type Absent, sum } from "../trial/reading.js";
import type { Span } from "../trial/workload.js";
import {
  type EndProfile,
  metricName,
  profilesIn,
  SCALES,
  type Scale,
  STAGE_NAMES,
} from "./profile-metrics.js";

/** Of an end's system calls, or of its samples. */
const MINOR_SHARE = 0.02;

const STRIPPED_NOTE =
  "Where a program has no symbols, its crypto, its packet handling and its own work on ACKs are unattributed.";
const STORED_NOTE =
  "Where its evidence is missing, a column has its stored figures alone: no calls by name, no libraries and no flame graph.";

function orNull(value: number | Absent): number | null {
  return typeof value === "number" ? value : null;
}

function countRows(
  end: End,
  received: number | null,
  byName: Readonly<Record<string, number>>,
): TableExhibit["rows"] {
  const { all = null, ...named } = byName;
  return [
    { label: `${end}: netif_receive_skb`, unit: "", value: received },
    { label: `${end}: all system calls`, unit: "", value: all },
    ...Object.entries(named).map(([name, value]) => ({
      label: `${end}: ${name}`,
      unit: "",
      value,
      minor: value <= MINOR_SHARE * (all ?? 0),
    })),
  ];
}

/** `timeIn` is asked for the sum without a stage. */
function stageTables(
  end: End,
  isStripped: boolean,
  timeIn: (scale: Scale, stage?: Stage) => number | null,
): TableExhibit[] {
  return SCALES.map((scale, index) => ({
    kind: "table",
    title: `${capitalised(end)}'s CPU by stage, per ${scale.per}`,
    ...(index === 0 && isStripped && { note: STRIPPED_NOTE }),
    rows: [...STAGE_NAMES, undefined].map((stage) => ({
      label: stage === undefined ? "in all" : STAGES[stage],
      unit: scale.unit,
      value: timeIn(scale, stage),
    })),
  }));
}

function unattributedTable({ end, total, unattributed, scaled }: EndProfile): TableExhibit {
  const [perPacket] = SCALES;
  return {
    kind: "table",
    title: `${capitalised(end)}'s unattributed CPU by library and thread, per packet`,
    rows: unattributed.map(([label, samples]) => ({
      label,
      unit: perPacket.unit,
      value: orNull(scaled(samples, perPacket)),
      minor: samples < (MINOR_SHARE / 2) * total,
    })),
  };
}

export function profileExhibits(evidence: Evidence, span: Span): Exhibit[] {
  const profiles = profilesIn(evidence, span);
  if (profiles.length === 0) return [];
  return [
    {
      kind: "table",
      title: "Calls",
      rows: profiles.flatMap(({ end, received, calls }) =>
        countRows(end, orNull(received), "absent" in calls ? {} : calls.byName),
      ),
    },
    ...profiles.flatMap((profile) => {
      const { end, total, byStage, scaled } = profile;
      const stages = stageTables(end, Object.values(byStage).includes(null), (scale, stage) =>
        orNull(scaled(stage === undefined ? total : byStage[stage], scale)),
      );
      return [...stages, unattributedTable(profile)];
    }),
    ...profiles.map(
      ({ end, stacks }): Exhibit => ({ kind: "flame", title: `${capitalised(end)}'s CPU`, stacks }),
    ),
  ];
}

export function storedProfileExhibits(metrics: Readonly<Record<string, number>>): Exhibit[] {
  const ends = ENDS.filter((end) => `${end}SampledCpuS` in metrics);
  if (ends.length === 0) return [];
  const counts = ends.flatMap((end) => {
    const all = metrics[`${end}SyscallCount`];
    return countRows(end, metrics[`${end}NetifReceiveCount`] ?? null, all === undefined ? {} : { all });
  });
  const stages = ends.flatMap((end) => {
    const times = (scale: Scale) => STAGE_NAMES.map((stage) => metrics[metricName(end, stage, scale)]);
    const [, perByte] = SCALES;
    return stageTables(end, times(perByte).includes(undefined), (scale, stage) => {
      if (stage !== undefined) return metrics[metricName(end, stage, scale)] ?? null;
      const known = times(scale).flatMap((time) => time ?? []);
      return known.length > 0 ? sum(known) : null;
    });
  });
  return [{ kind: "table", title: "Calls", note: STORED_NOTE, rows: counts }, ...stages];
}
