import type { Colour } from './colour.js';

type Rgb = readonly [number, number, number];

const POINTS = 33;
/** BT.2408's diffuse white, and the peak that most HDR is graded to, in nits. */
const WHITE = 203;
const PEAK = 1000;
/** Light up to this share of white is kept as it is; the rest is rolled off. */
const KNEE = 0.5;
const GAMMA = 2.4;

const TO_BT709: Record<Colour['gamut'], readonly [Rgb, Rgb, Rgb]> = {
  bt709: [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
  bt2020: [
    [1.6605, -0.5876, -0.0728],
    [-0.1246, 1.1329, -0.0083],
    [-0.0182, -0.1006, 1.1187],
  ],
  p3: [
    [1.2249, -0.2249, 0],
    [-0.0421, 1.0421, 0],
    [-0.0196, -0.0786, 1.0983],
  ],
};

const each = <T>([r, g, b]: readonly [T, T, T], change: (value: T) => number): Rgb => [change(r), change(g), change(b)];
const dot = (a: Rgb, b: Rgb) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** SMPTE ST 2084. */
function pqNits(signal: number): number {
  const power = signal ** (1 / 78.84375);
  return 10_000 * (Math.max(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125);
}

/** BT.2100's HLG, on a display of 1000 nits. */
function hlgNits(signal: Rgb): Rgb {
  const scene = each(signal, (value) =>
    value <= 0.5 ? value ** 2 / 3 : (Math.exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12,
  );
  const gain = PEAK * dot(scene, [0.2627, 0.678, 0.0593]) ** 0.2;
  return each(scene, (value) => value * gain);
}

/** Displayed light, where 1 is diffuse white. */
function lightOf(signal: Rgb, transfer: Colour['transfer']): Rgb {
  if (transfer === 'sdr') return each(signal, (value) => value ** GAMMA);
  return each(transfer === 'pq' ? each(signal, pqNits) : hlgNits(signal), (nits) => nits / WHITE);
}

/** Brings the peak down to 1 along a Reinhard curve. All channels take one gain, so hues hold. */
function rollOff(light: Rgb): Rgb {
  const brightest = Math.max(...light);
  if (brightest <= KNEE) return light;
  const over = (brightest - KNEE) / (1 - KNEE);
  const most = (PEAK / WHITE - KNEE) / (1 - KNEE);
  const rolled = KNEE + (1 - KNEE) * Math.min(1, (over * (1 + over / most ** 2)) / (1 + over));
  return each(light, (value) => (value * rolled) / brightest);
}

function toBt709(signal: Rgb, { transfer, gamut }: Colour): Rgb {
  const light = lightOf(signal, transfer);
  const inGamut = each(TO_BT709[gamut], (row) => Math.max(0, dot(row, light)));
  return each(transfer === 'sdr' ? inGamut : rollOff(inGamut), (value) => Math.min(1, value) ** (1 / GAMMA));
}

function tabulate(colour: Colour): string {
  const rows = Array.from({ length: POINTS ** 3 }, (_, row) => {
    const signal = each([1, POINTS, POINTS ** 2], (stride) => (Math.floor(row / stride) % POINTS) / (POINTS - 1));
    return toBt709(signal, colour)
      .map((value) => value.toFixed(4))
      .join(' ');
  });
  return `LUT_3D_SIZE ${POINTS}\n${rows.join('\n')}\n`;
}

const tables = new Map<string, string>();

/** A `.cube` table from HDR or wide-gamut RGB to BT.709. Unlike `zscale`, every build of ffmpeg can apply it. */
export function toneMapTable(colour: Colour): string {
  const key = `${colour.transfer} ${colour.gamut}`;
  const table = tables.get(key) ?? tabulate(colour);
  tables.set(key, table);
  return table;
}
