/** How long a user's rule may take. */
export interface Limits {
  /** For a module's top-level code. */
  readonly loadMs: number;
  readonly firstAnswerMs: number;
  readonly answerMs: number;
}

/** Loading and the first answer get longer, because either may load a model. */
export const LIMITS: Limits = { loadMs: 30_000, firstAnswerMs: 30_000, answerMs: 5_000 };
