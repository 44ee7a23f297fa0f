import { Presets, SingleBar } from "cli-progress";
import type { Counter, Progress } from "../harness/progress.js";
import { roughDuration } from "../harness/rough.js";

const { stderr } = process;
const CLEAR_LINE = "\r\x1b[K";
/** A log that stays silent for long looks hung. */
const LOG_DETAIL_EVERY_MS = 15_000;

function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ").slice(0, (stderr.columns || 120) - 1);
}

function status({ leftMs, doing }: Parameters<Counter["update"]>[0]): string {
  return `about ${roughDuration(leftMs)} left, ${doing}`;
}

function barCounter(): Counter {
  const options = { stream: stderr, barsize: 24, clearOnComplete: true, linewrap: null };
  const bar = new SingleBar(
    { ...options, format: "{bar} {value}/{total}, {status}" },
    Presets.shades_classic,
  );
  return {
    update(state) {
      if (!bar.isActive) bar.start(state.total, state.done, { status: status(state) });
      bar.setTotal(state.total);
      bar.update(state.done, { status: status(state).slice(0, (stderr.columns || 120) - 42) });
    },
    [Symbol.dispose]: () => bar.stop(),
  };
}

/** On stderr: a bar on a terminal, and plain lines in a log. */
export const terminalProgress: Progress = {
  say(message) {
    stderr.write(`${stderr.isTTY ? CLEAR_LINE : ""}${message}\n`);
  },
  async step(title, work) {
    const startMs = performance.now();
    let shownMs = startMs;
    stderr.write(stderr.isTTY ? CLEAR_LINE + oneLine(title) : `${title}\n`);
    try {
      return await work((text) => {
        const nowMs = performance.now();
        if (nowMs - shownMs < (stderr.isTTY ? 100 : LOG_DETAIL_EVERY_MS)) return;
        shownMs = nowMs;
        const elapsed = roughDuration(nowMs - startMs);
        stderr.write(
          stderr.isTTY
            ? CLEAR_LINE + oneLine(`${title} (${elapsed}): ${text}`)
            : `  ${title} (${elapsed} so far)\n`,
        );
      });
    } finally {
      if (stderr.isTTY)
        stderr.write(`${CLEAR_LINE}${title} (${roughDuration(performance.now() - startMs)})\n`);
    }
  },
  count: () =>
    stderr.isTTY
      ? barCounter()
      : {
          update: (state) => stderr.write(`trial ${state.done + 1}/${state.total}, ${status(state)}\n`),
          [Symbol.dispose]() {},
        },
};
