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
