import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";

/** A folder of which only regular files are read, and none that is reached through a symbolic link. */
export class PlainFiles {
  private readonly root: string;

  constructor(dir: string) {
    this.root = realpathSync(dir);
  }

  /** Undefined where there is no such file. */
  sizeOf(path: string): number | undefined {
    const full = join(this.root, path);
    try {
      const stats = lstatSync(full);
      return stats.isFile() && realpathSync.native(full) === full ? stats.size : undefined;
    } catch {
      return undefined;
    }
  }

  /** Undefined too where it cannot be read. */
  read(path: string): Buffer | undefined {
    try {
      return this.sizeOf(path) === undefined ? undefined : readFileSync(join(this.root, path));
    } catch {
      return undefined;
    }
  }
}
