import { isTcp } from "../lab/protocol.js";
import { evidenceFile } from "../results/evidence.js";
import type { Exhibit } from "../study/exhibit.js";
import type { Place, Role } from "../trial/plugin.js";
import { QLOG_FOLDER } from "../trial/qlog.js";
import type { Absent } from "../trial/reading.js";
import type { Probe } from "./probe.js";

const ROLES = ["client", "server"] as const satisfies Role[];

const qlogFile = evidenceFile<Readonly<Record<Role, number>> & { readonly isTcp: boolean }>("qlog.json");

async function writtenBytes({ host }: Place): Promise<number> {
  let bytes = 0;
  for (const path of await host.listFolder(QLOG_FOLDER))
    bytes += (await host.sizeOf(`${QLOG_FOLDER}/${path}`)) ?? 0;
  return bytes;
}

function tableOf(metrics: Readonly<Record<string, number | Absent>>): Exhibit[] {
  const rows = ROLES.flatMap((role) => {
    const value = metrics[`${role}QlogBytes`];
    return typeof value === "number" ? [{ label: `the ${role}'s qlog`, unit: "bytes", value }] : [];
  });
  const note = "The files are in the trial's evidence, as qlog-client-* and qlog-server-*.";
  return rows.length === 0 ? [] : [{ kind: "table", title: "Saved", note, rows }];
}

/** Says which programs wrote qlog. The trial itself keeps their files. */
export const qlogProbe: Probe = {
  name: "qlog",
  purpose: "qlog",
  shareable: ["qlog.json"],
  metrics: ROLES.map((role) => ({
    name: `${role}QlogBytes`,
    title: `${role}'s qlog`,
    unit: "bytes",
    help: `the size of the qlog that the ${role} wrote`,
  })),
  async watch({ places, settings, evidence, afterProof }) {
    // After the programs' own steps, in which they finish their files.
    afterProof(async () => {
      const [client, server] = [await writtenBytes(places.client), await writtenBytes(places.server)];
      qlogFile.save(evidence, { client, server, isTcp: isTcp(settings.protocol) });
    });
    return { async open() {}, async close() {} };
  },
  read(evidence) {
    const saved = qlogFile.read(evidence);
    const bytesOf = (role: Role): number | Absent =>
      saved?.[role] || { absent: saved?.isTcp ? "TCP has no qlog" : `the ${role} wrote no qlog` };
    return saved && { values: { clientQlogBytes: bytesOf("client"), serverQlogBytes: bytesOf("server") } };
  },
  exhibits: (evidence, span) => tableOf(qlogProbe.read(evidence, span)?.values ?? {}),
  storedExhibits: tableOf,
};
