/** The figures of a list of one-second rates, by their textbook definitions. */
export function measured(rates) {
  const sorted = Float64Array.from(rates).sort();
  const percentile = (share) => sorted[Math.ceil(share * rates.length) - 1];
  const meanMbps = rates.reduce((sum, rate) => sum + rate, 0) / rates.length;
  const covariance = (lag) =>
    rates.slice(lag).reduce((sum, rate, index) => sum + (rate - meanMbps) * (rates[index] - meanMbps), 0);
  let [outageS, longestOutageS] = [0, 0];
  for (const rate of rates) {
    outageS = rate === 0 ? outageS + 1 : 0;
    longestOutageS = Math.max(longestOutageS, outageS);
  }
  return {
    p10Mbps: percentile(0.1),
    p50Mbps: percentile(0.5),
    p90Mbps: percentile(0.9),
    meanMbps,
    peakMbps: percentile(1),
    zeroShare: rates.filter((rate) => rate === 0).length / rates.length,
    lag1Correlation: covariance(1) / covariance(0),
    longestOutageS,
  };
}

/** The rule by which the built-in traces' seeds are chosen. */
export function isTypical(rates, figures) {
  const got = measured(rates);
  const near = (name, share) => Math.abs(got[name] / figures[name] - 1) <= share;
  return (
    ["p50Mbps", "p90Mbps", "meanMbps"].every((name) => near(name, 0.1)) &&
    near("zeroShare", 0.5) &&
    Math.abs(got.lag1Correlation - figures.lag1Correlation) <= 0.03
  );
}
