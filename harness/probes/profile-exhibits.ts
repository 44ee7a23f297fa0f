import { STAGES } from "../profile/stage-rules.js";
import { capitalised } from "../report/prose.js";
import type { Evidence } from "../results/evidence.js";
import type { Exhibit, TableExhibit } from "../study/exhibit.js";
import type { Absent } from "../trial/reading.js";
import type { Span } from "../trial/workload.js";
import { type EndProfile, profilesIn, SCALES, STAGE_NAMES } from "./profile-metrics.js";

/** Of an end's system calls, or of its samples. */
const MINOR_SHARE = 0.02;

const STRIPPED_NOTE =
  "Where a program has no symbols, its crypto, its packet handling and its own work on ACKs are unattributed.";

function orNull(value: number | Absent): number | null {
  return typeof value === "number" ? value : null;
}

function countRows({ end, received, calls }: EndProfile): TableExhibit["rows"] {
  const { all = null, ...named } = "absent" in calls ? {} : calls.byName;
  return [
    { label: `${end}: netif_receive_skb`, unit: "", value: orNull(received) },
    { label: `${end}: all system calls`, unit: "", value: all },
    ...Object.entries(named).map(([name, value]) => ({
      label: `${end}: ${name}`,
      unit: "",
      value,
      minor: value <= MINOR_SHARE * (all ?? 0),
    })),
  ];
}

function stageTables({ end, total, byStage, scaled }: EndProfile): TableExhibit[] {
  return SCALES.map((scale, index) => {
    const row = (label: string, samples: number | null): TableExhibit["rows"][number] => ({
      label,
      unit: scale.unit,
      value: orNull(scaled(samples, scale)),
    });
    return {
      kind: "table",
      title: `${capitalised(end)}'s CPU by stage, per ${scale.per}`,
      ...(index === 0 && Object.values(byStage).includes(null) && { note: STRIPPED_NOTE }),
      rows: [...STAGE_NAMES.map((stage) => row(STAGES[stage], byStage[stage])), row("in all", total)],
    };
  });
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
    { kind: "table", title: "Calls", rows: profiles.flatMap(countRows) },
    ...profiles.flatMap((profile) => [...stageTables(profile), unattributedTable(profile)]),
    ...profiles.map(
      ({ end, stacks }): Exhibit => ({ kind: "flame", title: `${capitalised(end)}'s CPU`, stacks }),
    ),
  ];
}
