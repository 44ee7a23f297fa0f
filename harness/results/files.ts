/** What a run's folder holds. */
export const RUN_FILES = {
  header: "run.json",
  trials: "trials.jsonl",
  study: "study.yaml",
  summary: "summary.json",
  csv: "trials.csv",
  report: "report.html",
  raw: "raw",
} as const;

/** What marks the folder of a suite, which holds several runs. */
export const SUITE_HEADER = "suite.json";
