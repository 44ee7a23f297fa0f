import { describe, expect, it } from "vitest";
import { fakeCatalog, fakeServer } from "../trial/plugins.fixture.js";
import { describeSetup } from "./describe.js";
import { fakeJob } from "./job.fixture.js";

describe("a run's set-up", () => {
  it("lists changed defaults once for all the links that share them, and none for stock cells", () => {
    // Up to 1 Gbit/s the least buffer size is enough.
    const { tuning } = describeSetup(fakeJob({ link: "10mbit,1gbit,10gbit", tuning: "stock,fair" }));
    expect(tuning.map(({ appliesTo }) => appliesTo)).toEqual(["10 Mbit/s, 1 Gbit/s", "10 Gbit/s"]);
    expect(describeSetup(fakeJob({ tuning: "stock" })).tuning).toEqual([]);
  });

  it("has what the programs that ran disclose, once", () => {
    const server = (name: string) =>
      fakeServer(name, { disclose: () => ({ notes: [`${name} note`], unequal: [`${name} gap`] }) });
    const catalog = fakeCatalog({ servers: [server("used"), server("unused")] });
    const { notes, unequal } = describeSetup(fakeJob({ link: "10mbit,1gbit" }, {}, catalog));
    expect(notes.filter((note) => note.endsWith(" note"))).toEqual(["used note"]);
    expect(unequal.filter((note) => note.endsWith(" gap"))).toEqual(["used gap"]);
  });
});
