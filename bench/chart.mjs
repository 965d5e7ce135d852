// Draws the speed ratios of a run: `npm run bench -- --json run.json`, then `node bench/chart.mjs < run.json > docs/performance.svg`.
import { text as readAll } from 'node:stream/consumers';

const [LEFT, WIDTH, ROW, TOP] = [470, 400, 26, 34];
const TICKS = [0.1, 1, 10, 100, 1000];

const rows = JSON.parse(await readAll(process.stdin)).results.filter(
  ({ case: name, measured }) => measured?.ffmpegSeconds && name !== 'first-frame',
);
const bottom = TOP + rows.length * ROW;
const across = (ratio) => (LEFT + (Math.log10(ratio / TICKS[0]) / (TICKS.length - 0.5)) * WIDTH).toFixed(1);
const label = (x, y, words, anchor) => `<text x="${x}" y="${y}" text-anchor="${anchor}">${words}</text>`;
const upright = (x, from, to, colour) => `<path d="M${x} ${from}V${to}" stroke="${colour}"/>`;

function bar({ what, value, met }, index) {
  const y = TOP + index * ROW;
  const colour = met === null ? '#9aa3ad' : '#2f7fb8';
  const end = Number(across(value));
  return [
    label(LEFT - 10, y + 16, what, 'end'),
    `<rect x="${LEFT}" y="${y + 5}" width="${(across(value) - LEFT).toFixed(1)}" height="15" fill="${colour}"/>`,
    label(end + 6, y + 16, `${Number(value.toPrecision(3))}×`, 'start'),
  ];
}

const parts = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${LEFT + WIDTH + 30} ${bottom + 28}" font-family="sans-serif" font-size="12">`,
  '<title>Speed beside one ffmpeg command</title><rect width="100%" height="100%" fill="#fff"/>',
  label(LEFT, 18, 'Times as fast as one ffmpeg command', 'start'),
  TICKS.map((tick) => upright(across(tick), TOP, bottom, '#ddd') + label(across(tick), bottom + 16, tick, 'middle')),
  rows.map(bar),
  '</svg>',
];
console.log(parts.flat(2).filter(Boolean).join('\n'));
