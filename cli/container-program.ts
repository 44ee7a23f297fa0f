import type { Command } from "commander";

export function addContainerCommand(program: Command, createProgram: () => Command): void {
  program
    .command("container")
    .description("run any other command in quicgap's container image, with Docker or Podman")
    .argument("<command...>", "with its flags, such as: download --size 10MB")
    .option("--if-needed", "only where this machine cannot have the lab, or QUICGAP_ENGINE names an engine")
    .allowUnknownOption()
    .action(async (words: string[], { ifNeeded }: { ifNeeded?: boolean }) => {
      if (ifNeeded && !(await import("../harness/machine/engine.js")).needsEngine())
        await createProgram().parseAsync(words, { from: "user" });
      else await (await import("./commands/container.js")).containerCommand(words);
    });
}
