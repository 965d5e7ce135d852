// A figure is `{ what, value, unit, atLeast?, atMost?, measured }`, where `measured` holds what the value came from.
// One that cannot be measured here is `{ what, absent }`, with the name of what is not installed.

/** How many times as fast as ffmpeg. */
export function speed(what, piece, measured, atLeast) {
  const value = measured.ffmpegSeconds / measured.cutlogSeconds;
  return { what: `${what}, ${piece.name}`, value, unit: 'x', atLeast, measured };
}

export function judged(figure) {
  const { value, atLeast, atMost } = figure;
  const met = value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity);
  return { ...figure, met: (atLeast ?? atMost) === undefined ? null : met };
}

const WHAT_WIDTH = 76;

const rounded = (value) => (Number.isInteger(value) ? value : Number(value.toPrecision(3)));

export function lineOf({ what, value, unit, atLeast, atMost, met, measured, absent }) {
  if (absent) return `${what.padEnd(WHAT_WIDTH)}not measured: ${absent} is absent`;
  const bound = atLeast === undefined ? `at most ${atMost}` : `at least ${atLeast}`;
  const verdict = met === null ? '' : `${met ? 'meets' : 'MISSES'} ${bound}`;
  const details = Object.entries(measured).map(([name, amount]) => `${name} ${rounded(amount)}`);
  const amount = `${String(rounded(value)).padStart(7)} ${unit.padEnd(3)}`;
  return `${what.padEnd(WHAT_WIDTH)}${amount} ${verdict.padEnd(21)}${details.join(', ')}`;
}

export function summaryOf({ results, failures, elapsed }) {
  const count = (met) => results.filter((figure) => figure.met === met).length;
  const minutes = Object.values(elapsed).reduce((sum, seconds) => sum + seconds, 0) / 60;
  const failed = failures.length > 0 ? ` FAILED: ${failures.map((failure) => failure.case).join(', ')}` : '';
  return `Targets met: ${count(true)}. Missed: ${count(false)}. The run took ${minutes.toFixed(1)} minutes.${failed}`;
}
