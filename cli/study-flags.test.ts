import { Command } from "commander";
import { describe, expect, it } from "vitest";
import { schemaOf } from "../harness/trial/catalog.js";
import { catalogFor } from "./catalog.js";
import { addFactorFlags, addStudyFlags, factorFlagsOf, factorHelp } from "./study-flags.js";

const schema = schemaOf(catalogFor("download"));

function parsed(line: string): Command {
  const command = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  return addStudyFlags(addFactorFlags(command, schema), "").parse(line.split(" "), { from: "user" });
}

describe("a study's flags", () => {
  it("give only the factors that were typed, under their own names, with repeats joined", () => {
    const command = parsed("--link 1gbit --browser-download fetch --link 1mbit,2mbit --rounds 3");
    expect(factorFlagsOf(command, schema)).toEqual({
      link: "1gbit,1mbit,2mbit",
      "browser-download": "fetch",
    });
  });

  it("keep each --set apart, and join the other lists", () => {
    expect(parsed("--set a=1,2 --set b=3 --fail-on worse --fail-on undecided").opts()).toEqual({
      set: ["a=1,2", "b=3"],
      failOn: "worse,undecided",
    });
  });

  it("ask for one level where a command sweeps nothing but protocols", () => {
    const help = addFactorFlags(new Command(), schema, "Factors:", "level").helpInformation();
    expect(help).toContain("--client <level> ");
    expect(help.match(/\S+ <levels>/g)).toEqual(["--protocol <levels>"]);
  });

  it("leave dotted factors to --set", () => {
    expect(() => parsed("--chromium.build full")).toThrow("unknown option");
  });

  it("have help that names the choices, the default and the condition", () => {
    expect(schema.factors.filter(({ name }) => name === "browser-download").map(factorHelp)).toEqual([
      expect.stringContaining("(one of manager, fetch; default manager; needs a browser as the client)"),
    ]);
  });
});
