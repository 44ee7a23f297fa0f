import { posix } from "node:path";

export interface Member {
  readonly path: string;
  /** As the package `tar` names it. */
  readonly type: string;
  readonly linkpath?: string;
  readonly mode?: number;
}

const OWNER_MAY_ALL = 0o700;

/**
 * Gives a function that takes an archive's members in order, and says why one may not be unpacked.
 * A member has to lie in a folder that the archive made before, so none is written through a symbolic link.
 * Those may point anywhere: a layer is the root of its programs.
 */
export function memberJudge(layerFolders: readonly string[]): (member: Member) => string | undefined {
  const types = new Map<string, string>();
  return ({ path: stated, type, linkpath = "", mode = OWNER_MAY_ALL }) => {
    const path = type === "Directory" ? stated.replace(/\/$/, "") : stated;
    const isPlain = path.split("/").every((part) => !["", ".", ".."].includes(part));
    const isInside = layerFolders.includes(path)
      ? type === "Directory"
      : types.get(posix.dirname(path)) === "Directory";
    if (!isPlain || !isInside) return "lies outside its layers";
    if (types.has(path)) return "is in it twice";
    if (!["File", "Directory", "SymbolicLink", "Link"].includes(type)) return "is no file, folder or link";
    if (type === "Link" && !["File", "SymbolicLink"].includes(types.get(linkpath) ?? ""))
      return "is a hard link to something outside its layers";
    if (type === "Directory" && (mode & OWNER_MAY_ALL) !== OWNER_MAY_ALL)
      return "is a folder that its owner could not empty";
    types.set(path, type);
    return undefined;
  };
}
