import { InputError } from "../../../harness/errors.js";

/** Puts `place` before the message of whatever `read` refuses. */
export function within<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${place}: ${error.message}`, ...error.hints);
  }
}
