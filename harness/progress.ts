export interface Counter extends Disposable {
  update(state: { done: number; total: number; leftMs: number; doing: string }): void;
}

/** Where long work says what it is doing. The command line draws it; nothing here prints. */
export interface Progress {
  /** A line that stays. */
  say(message: string): void;
  /** Runs `work` under a title. It may report details, of which the latest is shown. */
  step<T>(title: string, work: (detail: (text: string) => void) => Promise<T>): Promise<T>;
  /** Starts a count of trials. Disposing of it ends the display. */
  count(): Counter;
}
