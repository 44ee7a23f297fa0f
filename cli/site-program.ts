import type { Command } from "commander";
import type { JsonFlag } from "./program.js";

export interface AddFlags extends JsonFlag {
  readonly name?: string;
  readonly force?: boolean;
  readonly timeout: string;
  readonly insecure?: boolean;
}

export function addSiteCommands(program: Command, jsonHelp: string): void {
  const site = program.command("site").description("record, import and list the sites that `web` loads");

  site
    .command("add")
    .alias("import")
    .description("mirror a site with all its origins, and keep it under a name that --site takes")
    .argument("<source>", "a URL, a FILE.har, a folder of files, or a LIST.txt with one of those a line")
    .option("--name <name>", "what to call it (default: the host, or the name of the file or folder)")
    .option("--force", "replace a site of the same name")
    .option("--timeout <duration>", "for each visit to a URL", "30s")
    .option("--insecure", "accept any certificate, for a site that has its own")
    .action(async (source: string, flags: AddFlags) =>
      (await import("./commands/site-add.js")).siteAddCommand(source, flags),
    );

  site
    .command("list")
    .description("list your sites and the built-in ones")
    .action(async (flags: JsonFlag) => (await import("./commands/site-list.js")).siteListCommand(flags));

  for (const command of site.commands) command.option("--json", jsonHelp);
}
