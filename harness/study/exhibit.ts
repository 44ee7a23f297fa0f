/** One trial's column of a table. Reports set those of the compared cells side by side, by title and label. */
export interface TableExhibit {
  readonly kind: "table";
  readonly title: string;
  /** A sentence on how to read it. */
  readonly note?: string;
  readonly rows: readonly {
    readonly label: string;
    readonly unit: string;
    readonly value: number | null;
    /** A row is left out if no column that has it thinks it worth the room. */
    readonly minor?: boolean;
  }[];
}

/** One trial's CPU time by call stack, outermost frame first. */
export interface FlameExhibit {
  readonly kind: "flame";
  readonly title: string;
  readonly stacks: readonly (readonly [frames: readonly string[], samples: number])[];
}

export type Exhibit = TableExhibit | FlameExhibit;
