import { writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';

const PHOTO = { width: 2400, height: 1600 };
const GRAIN = { width: 1800, height: 1400, channels: 3 };
const MARK = { width: 200, margin: 24, opacity: 0.6 };
const SIDE = 1000;
/** What Cutlog writes WebP at when it is given no quality. */
const QUALITY = 90;

/** Both tools get as many photos at once as Cutlog's command line gives itself. */
export async function eachAtOnce(items, work) {
  const waiting = items.values();
  const worker = async () => {
    for (const item of waiting) await work(item);
  };
  await Promise.all(Array.from({ length: 2 * availableParallelism() }, worker));
}

let grain;

/** A coloured, grainy thing on a white backdrop. Its shape and place follow from `seed`. */
export async function writePhoto(path, seed) {
  const noise = { type: 'gaussian', mean: 128, sigma: 24 };
  grain ??= sharp({ create: { width: 450, height: 350, channels: 3, noise } })
    .resize(GRAIN.width, GRAIN.height)
    .raw()
    .toBuffer();
  const [width, height] = [1100 + ((seed * 137) % 700), 900 + ((seed * 89) % 500)];
  const [left, top] = [50 + ((seed * 53) % 500), 40 + ((seed * 31) % 120)];
  await sharp(await grain, { raw: GRAIN })
    .extract({ left: 0, top: 0, width, height })
    .extend({ left, top, right: PHOTO.width - left - width, bottom: PHOTO.height - top - height, background: 'white' })
    .jpeg({ quality: 90 })
    .toFile(path);
}

export async function writeLogo(folder) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="600" height="240">
    <rect width="600" height="240" rx="120" fill="#d02020"/><circle cx="120" cy="120" r="80" fill="#fff"/></svg>`;
  const path = join(folder, 'logo.png');
  await writeFile(path, await sharp(Buffer.from(svg)).png().toBuffer());
  return path;
}

export const editsOf = (source, logo) => [
  { type: 'import', source },
  { type: 'trimBorder' },
  { type: 'pad', aspect: '1:1', background: 'white' },
  { type: 'resize', width: SIDE },
  { type: 'sharpen' },
  { type: 'overlay', source: logo, gravity: 'bottom-right', ...MARK },
];

/** The same job as someone who knows sharp would write it: the watermark once, and one chain for each photo. */
export async function byHand(photos, logo, pathOf) {
  const { data, info } = await sharp(logo)
    .resize(MARK.width)
    .linear([1, 1, 1, MARK.opacity], [0, 0, 0, 0])
    .raw()
    .toBuffer({ resolveWithObject: true });
  const { width, height, channels } = info;
  const place = { left: SIDE - MARK.margin - width, top: SIDE - MARK.margin - height };
  await eachAtOnce(photos, (photo) =>
    sharp(photo.path)
      .trim({ lineArt: true })
      .resize(SIDE, SIDE, { fit: 'contain', background: 'white' })
      .sharpen()
      .composite([{ input: data, raw: { width, height, channels }, ...place }])
      .removeAlpha()
      .webp({ quality: QUALITY })
      .toFile(pathOf(photo)),
  );
}

/** Throws unless both files are the same picture, give or take their sharpening. */
export async function checkAlike(ours, theirs) {
  const { format, width, height } = await sharp(ours).metadata();
  const [a, b] = await Promise.all([ours, theirs].map((path) => sharp(path).resize(50).raw().toBuffer()));
  const worst = a.reduce((most, value, index) => Math.max(most, Math.abs(value - b[index])), 0);
  if (format === 'webp' && width === SIDE && height === SIDE && worst <= 24) return;
  throw new Error(`${ours} is a ${width}x${height} ${format}, up to ${worst} levels from ${theirs}`);
}
