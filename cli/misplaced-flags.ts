import type { Command } from "commander";
import { listed } from "../harness/report/prose.js";
import { familyOf } from "../harness/study/families.js";
import type { Schema } from "../harness/study/study.js";

function knows(schema: Schema, name: string): boolean {
  return schema.factors.some((factor) => factor.name === name) || familyOf(schema, name) !== undefined;
}

/** Where a factor's flag is given to a command that lacks it. Undefined if no workload has such a factor. */
function hintFor(name: string, commandName: string, schemas: readonly Schema[]): string | undefined {
  const owners = schemas.filter((schema) => knows(schema, name)).map(({ workload }) => workload);
  if (owners.length === 0) return undefined;
  if (commandName === "study" || owners.includes(commandName)) return `Write --set ${name}=LEVELS.`;
  return `It is a factor of ${listed(owners)}. \`quicgap ${commandName} --help\` lists those of ${commandName}.`;
}

/** Commander guesses by spelling alone, and so answers `tunnel --client` with `--link`. */
export function explainMisplacedFlags(command: Command, schemas: readonly Schema[]): Command {
  return command.configureOutput({
    outputError(text, write) {
      const [line, name] = /^error: unknown option '--([^'=]+).*/.exec(text) ?? [];
      const hint = name && hintFor(name, command.name(), schemas);
      write(hint ? `${line}\n  ${hint}\n` : text);
    },
  });
}
