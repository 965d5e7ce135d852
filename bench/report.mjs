// A figure is `{ what, value, unit, atLeast?, atMost?, measured }`, where `measured` holds what the value came from.

/** How many times as fast as ffmpeg. `targets` gives the least that is wanted, for each length that has one. */
export function speed(what, piece, measured, targets) {
  const value = measured.ffmpegSeconds / measured.cutlogSeconds;
  return { what: `${what}, ${piece.name}`, value, unit: 'x', atLeast: targets[piece.seconds], measured };
}

export function judged(figure) {
  const { value, atLeast, atMost } = figure;
  const met = value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity);
  return { ...figure, met: (atLeast ?? atMost) === undefined ? null : met };
}

const rounded = (value) => (Number.isInteger(value) ? value : Number(value.toPrecision(3)));

export function lineOf({ what, value, unit, atLeast, atMost, met, measured }) {
  const bound = atLeast === undefined ? `at most ${atMost}` : `at least ${atLeast}`;
  const verdict = met === null ? '' : `${met ? 'meets' : 'MISSES'} ${bound}`;
  const details = Object.entries(measured).map(([name, amount]) => `${name} ${rounded(amount)}`);
  const amount = `${String(rounded(value)).padStart(7)} ${unit.padEnd(3)}`;
  return `${what.padEnd(56)}${amount} ${verdict.padEnd(21)}${details.join(', ')}`;
}
