import { average, intervalOf, meanOf } from "../stats/student.js";

/** A synthetic lab: `model` gives the true goodput and its cause for some settings, and trials scatter about that. */
export function syntheticAsk(model, { noise = 0.005, seed = 1, trialMs = 1000 } = {}) {
  let state = seed;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const asked = [];
  const ask = async (question) => {
    asked.push(question);
    const truths = question.sides.map(({ sets }) => model(sets, question));
    const logs = truths.map(({ mbps }) =>
      Array.from({ length: question.rounds }, () => Math.log(mbps) + noise * normal()),
    );
    const results = question.sides.map(({ name }, side) => {
      const { cause, kind, error } = truths[side];
      if (error) return { name, goodputMbps: null, gain: null, bottleneck: null, errors: [error] };
      const ratios = logs[side].map((value, round) => value - logs[0][round]);
      const ci95 = ratios.length < 3 ? null : intervalOf(meanOf(ratios), 0.05).map(Math.exp);
      return {
        name,
        goodputMbps: Math.exp(average(logs[side])),
        gain: side === 0 ? null : { n: ratios.length, ratio: Math.exp(average(ratios)), ci95 },
        bottleneck: {
          cause,
          kind,
          reason: "as modelled",
          figures: {},
          next: "Look further.",
          count: 1,
          judged: 1,
        },
        errors: [],
      };
    });
    const verdicts = results.slice(-1).flatMap(({ bottleneck }) => bottleneck ?? []);
    return { folder: `${asked.length}-${question.name}`, results, verdicts, warnings: [], trialMs };
  };
  return { ask, asked };
}
