// Drawn footage for the picture in the docs.
import sharp from 'sharp';

const [WIDTH, HEIGHT] = [1600, 540];

export const DAWN = { sky: ['#4f74a3', '#ffc9a0'], ridges: ['#a79db8', '#737ea1', '#465778', '#222f49'], sun: 200 };
export const NOON = { sky: ['#2f8fd0', '#d8f1f4'], ridges: ['#9cc9c4', '#5fa596', '#337a68', '#174a41'], sun: 110 };

function ridge(fill, depth) {
  const rise = (x) => 30 * Math.sin(x / 150 + 2 * depth) + 14 * Math.sin(x / 61 + 5 * depth) + 4 * Math.sin(x / 17);
  const points = Array.from({ length: WIDTH / 8 + 1 }, (_, at) => `${8 * at},${290 + 62 * depth + rise(8 * at)}`);
  return `<polygon fill="${fill}" points="0,${HEIGHT} ${points.join(' ')} ${WIDTH},${HEIGHT}"/>`;
}

/** Writes a panorama of hills, wide enough to pan across. */
export async function drawLandscape(path, { sky, ridges, sun }) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">
    <linearGradient id="sky" x2="0" y2="0.6"><stop stop-color="${sky[0]}"/><stop offset="1" stop-color="${sky[1]}"/></linearGradient>
    <rect width="100%" height="100%" fill="url(#sky)"/>
    <g fill="#fff3dc"><circle cx="820" cy="${sun}" r="80" opacity="0.2"/><circle cx="820" cy="${sun}" r="44"/></g>
    ${ridges.map(ridge).join('')}
  </svg>`;
  await sharp(Buffer.from(svg)).toFile(path);
  return path;
}
