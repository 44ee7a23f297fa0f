import { readFileSync } from "node:fs";
import { packagePath } from "../../harness/package-root.js";

/** A template of this folder with each {{name}} filled in, and without the comment that heads it. */
export function fill(template: string, values: Readonly<Record<string, string>>): string {
  const text = readFileSync(packagePath("servers", "nginx", template), "utf8").replace(/^# .*\n/, "");
  return text.replace(/\{\{(\w+)\}\}/g, (_, name: string) => {
    const value = values[name];
    if (value === undefined) throw new Error(`${template} has no value for ${name}`);
    return value.trimEnd().replace(/\n(?=.)/g, "\n    ");
  });
}
