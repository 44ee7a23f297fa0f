#!/usr/bin/env python3
"""RobustMPC, from Yin et al., "A Control-Theoretic Approach for Dynamic Adaptive Video Streaming over HTTP"
(SIGCOMM 2015), as a rule for quicgap: `--abr examples/mpc.py --set abr.horizon=5`.

Each line on stdin is a situation in JSON. Each line on stdout is the rung for it, from 0.
"""

from __future__ import annotations

import heapq
import json
import sys
from dataclasses import dataclass
from typing import Any

DEFAULT_HORIZON = 5


def harmonic_mean(values: list[float]) -> float:
    return len(values) / sum(1 / value for value in values)


def predict_mbps(throughputs: list[float], window: int) -> float:
    """The harmonic mean of recent throughputs, discounted by its largest recent relative error."""

    def before(chunk: int) -> float:
        return harmonic_mean(throughputs[max(0, chunk - window) : chunk])

    count = len(throughputs)
    errors = [abs(before(chunk) / throughputs[chunk] - 1) for chunk in range(max(1, count - window), count)]
    return before(count) / (1 + max(errors, default=0))


@dataclass(frozen=True)
class Model:
    """Linear QoE: each chunk's Mbit/s, less each change in Mbit/s, less the top rung per second of stall."""

    ladder: list[float]
    next_sizes: list[float]
    link_mbps: float
    chunk_s: float
    buffer_target_s: float

    def fetch(self, rung: int, previous: int, buffer_s: float, is_next: bool) -> tuple[float, float]:
        """The QoE of one chunk, and the buffer when the one after it is requested."""
        mbps = self.ladder[rung]
        megabits = self.next_sizes[rung] * 8 / 1e6 if is_next else mbps * self.chunk_s
        left_s = buffer_s - megabits / self.link_mbps
        qoe = mbps - abs(mbps - self.ladder[previous]) - self.ladder[-1] * max(0, -left_s)
        return qoe, min(max(0, left_s) + self.chunk_s, self.buffer_target_s)

    def ceiling(self, chunks: int, previous: int, buffer_s: float) -> float:
        """A QoE that no further `chunks` can beat.

        Their mean bitrate alone fixes a least change and a least stall. The QoE that is left is concave and
        piecewise linear in that mean, so it peaks at an end of the ladder or at one of its two corners.
        """
        if chunks == 0:
            return 0
        lowest, top, last = self.ladder[0], self.ladder[-1], self.ladder[previous]
        spare_s = buffer_s + (chunks - 1) * self.chunk_s
        s_per_mbps = chunks * self.chunk_s / self.link_mbps
        stall_free = min(max(spare_s / s_per_mbps, lowest), top)
        return max(
            chunks * mean - abs(mean - last) - top * max(0, mean * s_per_mbps - spare_s)
            for mean in (lowest, top, last, stall_free)
        )


def best_plan(model: Model, chunks: int, previous: int, buffer_s: float) -> tuple[int, ...]:
    """The rungs with the best QoE; the lower ones in a tie.

    An A* search: it always extends the plan with the highest ceiling, so the first complete one is the best.
    """
    queue: list[tuple[float, tuple[int, ...], float, float]] = [(0, (), 0, buffer_s)]
    reached: set[tuple[int, int, float]] = set()
    while True:
        _, plan, qoe, held_s = heapq.heappop(queue)
        if len(plan) == chunks:
            return plan
        last = plan[-1] if plan else previous
        state = (len(plan), last, round(held_s, 9))
        if state in reached:
            continue
        reached.add(state)
        for rung in range(len(model.ladder)):
            gain, then_s = model.fetch(rung, last, held_s, is_next=not plan)
            hope = qoe + gain + model.ceiling(chunks - len(plan) - 1, rung, then_s)
            # Rounded, so that floating-point noise does not decide a tie.
            heapq.heappush(queue, (-round(hope, 7), (*plan, rung), qoe + gain, then_s))


def choose(situation: dict[str, Any]) -> int:
    history, params = situation["history"], situation["params"]
    horizon = params.get("horizon", DEFAULT_HORIZON)
    if type(horizon) is not int or horizon < 1:
        sys.exit(f"abr.horizon must be a whole number of chunks from 1, not {json.dumps(horizon)}")
    throughputs = [chunk["throughputMbps"] for chunk in history if chunk["throughputMbps"]]
    if not throughputs:
        return 0
    model = Model(
        ladder=situation["ladder"],
        next_sizes=situation["nextSizes"],
        link_mbps=predict_mbps(throughputs, params["historyChunks"]),
        chunk_s=params["chunkS"],
        buffer_target_s=params["bufferTargetS"],
    )
    chunks = min(horizon, params["chunksLeft"])
    return best_plan(model, chunks, history[-1]["rung"], situation["bufferS"])[0]


if __name__ == "__main__":
    for line in sys.stdin:
        print(choose(json.loads(line)), flush=True)
