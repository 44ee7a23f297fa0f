import { describe, expect, it } from "vitest";
import type { Levels } from "../study/factor.js";
import { choiceFactor } from "../study/factor-kinds.js";
import { studyFromFlags } from "../study/from-flags.js";
import { planStudy } from "../study/planning.js";
import { schemaOf } from "./catalog.js";
import { fakeCatalog, fakeClient, fakeProbe, fakeServer, fakeWorkload, notUsed } from "./plugins.fixture.js";

const knob = (name: string) => choiceFactor({ name, help: "", choices: { on: "on" }, defaults: ["on"] });

const schema = schemaOf(
  fakeCatalog({
    workload: fakeWorkload({
      browserFactors: [knob("tab")],
      unsupported: (_, client) => (client.name === "idle" ? "idle fetches nothing" : undefined),
    }),
    clients: [
      fakeClient("browser", { openPage: notUsed }),
      fakeClient("tool", { factors: [knob("tool.knob")] }),
      fakeClient("idle"),
    ],
    servers: [fakeServer("daemon"), fakeServer("old", { protocols: ["h2"], factors: [knob("old.knob")] })],
    probes: [fakeProbe("lag")],
  }),
);

function settingsOf(factors: Record<string, string>) {
  const study = studyFromFlags(schema, { factors: { protocol: "h2", ...factors }, set: [], options: {} });
  return planStudy(study, schema).cells.map(({ settings }) => settings);
}

describe("a catalog's schema", () => {
  it("defaults to the workload's client and the first server", () => {
    expect(settingsOf({})).toMatchObject([{ client: "tool", server: "daemon" }]);
  });

  it("gives a program's factors, and a browser's, only to the cells that have one", () => {
    const cells = settingsOf({ client: "browser,tool", server: "daemon,old" }).map((settings) =>
      [
        settings.client,
        settings.server,
        ...["tab", "tool.knob", "old.knob"].filter((name) => name in settings),
      ].join(" "),
    );
    expect(cells.sort()).toEqual([
      "browser daemon tab",
      "browser old tab old.knob",
      "tool daemon tool.knob",
      "tool old tool.knob old.knob",
    ]);
  });

  it("keeps a browser factor's own condition", () => {
    const only = { needs: "HTTP/3", holds: ({ protocol }: Levels) => protocol === "h3" };
    const { factors } = schemaOf(
      fakeCatalog({
        workload: fakeWorkload({ browserFactors: [{ ...knob("tab"), only }] }),
        clients: [fakeClient("browser", { openPage: notUsed }), fakeClient("tool")],
      }),
    );
    const both = factors.find(({ name }) => name === "tab")?.only;
    expect(both?.needs).toBe("a browser as the client and HTTP/3");
    expect(both?.holds({ client: "browser", protocol: "h3" })).toBe(true);
    expect(both?.holds({ client: "browser", protocol: "h2" })).toBe(false);
    expect(both?.holds({ client: "tool", protocol: "h3" })).toBe(false);
  });

  it("says who cannot do a cell", () => {
    expect(schema.unsupported({ client: "tool", server: "old", protocol: "h3" })).toBe(
      "old does not speak HTTP/3",
    );
    expect(schema.unsupported({ client: "idle", server: "old", protocol: "h2", link: "1gbit" })).toBe(
      "idle fetches nothing",
    );
    expect(
      schema.unsupported({ client: "tool", server: "old", protocol: "h2", link: "1gbit" }),
    ).toBeUndefined();
  });

  it("puts the workload's headline before the probes' metrics", () => {
    expect(schema.metrics.map(({ name }) => name)).toEqual(["speedMbps", "lagMs"]);
  });
});
