import { InputError } from "../errors.js";

/** The message and hints of the `InputError` that the action throws. Anything else fails the test. */
export function refusalOf(action: () => unknown): string {
  try {
    action();
  } catch (error) {
    if (error instanceof InputError) return [error.message, ...error.hints].join("\n");
    throw error;
  }
  throw new Error("the input was accepted");
}
