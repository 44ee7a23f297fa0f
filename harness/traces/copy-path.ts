/**
 * Where a run keeps its copy of a trace or a group, relative to its folder: `traces/HASH/NAME`, and
 * `traces/HASH/NAME/MEMBER` within a group. This is also the level of `link` that stands for it, so a study
 * holds no path of the machine, and `study.yaml` finds the copies beside it.
 */
export interface CopyPath {
  readonly hash: string;
  readonly isBuiltIn: boolean;
  readonly name: string;
  readonly member?: string;
}

const HASH_DIGITS = 12;
const COPY_PATH = /^traces\/([0-9a-f]{12})(-built-in)?\/([^/]+)(?:\/(.+))?$/s;

export function copyPathText({ hash, isBuiltIn, name, member }: CopyPath): string {
  const folder = hash.slice(0, HASH_DIGITS) + (isBuiltIn ? "-built-in" : "");
  return ["traces", folder, name, ...(member === undefined ? [] : [member])].join("/");
}

/** Runs are passed around, so a path that would lead out of the folder is none. */
export function parseCopyPath(text: string): CopyPath | undefined {
  const [, hash, builtIn, name, member] = COPY_PATH.exec(text) ?? [];
  if (hash === undefined || name === undefined || text.split(/[/\\]/).includes("..")) return undefined;
  return { hash, isBuiltIn: builtIn !== undefined, name, ...(member !== undefined && { member }) };
}
