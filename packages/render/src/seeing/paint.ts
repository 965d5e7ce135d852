import type { OverlayOptions } from 'sharp';
import type { Entry } from '../cache/cache.js';
import { loadSharp } from '../stills/raster.js';
import { stillTools } from '../stills/render.js';
import type { Workshop } from '../workshop.js';
import { type Board, COLOURS, type Inset, type Label, type Shape } from './board.js';

const VERSION = 1;
const TEXT_SIZE = 14;

function pathOf({ polygons, colour, opacity = 1 }: Shape): string {
  const outlines = polygons.map((points) => `M${points.map(([x, y]) => `${x.toFixed(2)} ${y.toFixed(2)}`).join('L')}Z`);
  return `<path d="${outlines.join('')}" fill="${COLOURS[colour]}" opacity="${opacity}"/>`;
}

/** It holds numbers and our own colours, and never any text. */
function svgOf({ width, height, marks }: Board): Buffer {
  const paper = `<rect width="100%" height="100%" fill="${COLOURS.paper}"/>`;
  const paths = marks.filter((mark) => 'polygons' in mark).map(pathOf);
  return Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${paper}${paths.join('')}</svg>`,
  );
}

const asMarkup = (text: string) =>
  text.replace(/\p{Cc}/gu, ' ').replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

async function lettered(label: Label, board: Board): Promise<OverlayOptions> {
  const { at, anchor = 0, size = TEXT_SIZE, colour = 'ink', width = board.width } = label;
  const text = `<span foreground="${COLOURS[colour]}">${asMarkup(label.text)}</span>`;
  const sharp = await loadSharp();
  const image = sharp({
    text: { text, font: `sans ${size}`, dpi: 72, width, wrap: 'word-char', spacing: 4, rgba: true },
  });
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  const left = Math.max(0, Math.min(board.width - info.width, Math.round(at[0] - info.width * anchor)));
  return { input: data, raw: info, left, top: Math.round(at[1]) };
}

async function inset({ file, box }: Inset): Promise<OverlayOptions> {
  const sharp = await loadSharp();
  const image = sharp(file.path).resize(box.width, box.height, { fit: 'contain', background: '#00000000' });
  return { input: await image.png({ compressionLevel: 0 }).toBuffer(), left: box.x, top: box.y };
}

/** The board as a PNG in the cache. */
export async function paint(board: Board, workshop: Workshop): Promise<Entry<void>> {
  const marks = board.marks.map((mark) => ('file' in mark ? { ...mark, file: mark.file.sha256 } : mark));
  const inputs = { version: VERSION, tools: await stillTools(), board: { ...board, marks } };
  return workshop.cache.obtain({ shelf: 'boards', extension: 'png', inputs }, async (path) => {
    const overlays = await Promise.all([
      ...board.marks.filter((mark) => 'file' in mark).map(inset),
      ...board.marks.filter((mark) => 'text' in mark).map((label) => lettered(label, board)),
    ]);
    const sharp = await loadSharp();
    await sharp(svgOf(board), { unlimited: true }).composite(overlays).removeAlpha().png().toFile(path);
  });
}
