import * as harfbuzz from 'harfbuzzjs';

/** The units to the em in which all type is measured. */
export const EM = 1000;

/** Edges, with y growing downward. */
export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Glyph {
  /** SVG path data, with y growing upward. It is empty for a space. */
  path: string;
  /** A colour emoji, in base 64. */
  png: string | undefined;
  ink: Bounds;
}

export interface PlacedGlyph {
  glyph: Glyph;
  x: number;
  y: number;
}

export interface Shaped {
  glyphs: PlacedGlyph[];
  width: number;
}

const UNSEEN = /\p{Default_Ignorable_Code_Point}/gu;

const MIDDLE_OF_CAPITALS = -0.35 * EM;

const buffer = new harfbuzz.Buffer();

/** This build of HarfBuzz gives a bitmap no extents, so it fills its advance and is centred on the capitals. */
function bitmapGlyph(png: Buffer, advance: number): Glyph {
  const half = Math.round((advance * png.readUInt32BE(20)) / png.readUInt32BE(16) / 2);
  const ink = { left: 0, top: MIDDLE_OF_CAPITALS - half, right: advance, bottom: MIDDLE_OF_CAPITALS + half };
  return { path: '', png: png.toString('base64'), ink };
}

/** One font. It is used directly, never by its name, so no installed font or earlier drawing can stand in for it. */
export class Typeface {
  readonly #font: harfbuzz.Font;
  readonly #glyphs = new Map<number, Glyph>();
  readonly #drawable = new Map<string, boolean>();

  constructor(bytes: Uint8Array) {
    this.#font = new harfbuzz.Font(new harfbuzz.Face(new harfbuzz.Blob(bytes)));
    this.#font.setScale(EM, EM);
  }

  #idsOf(text: string): number[] {
    return [...text.replace(UNSEEN, '')].map((sign) => this.#font.nominalGlyph(sign.codePointAt(0) ?? 0) ?? 0);
  }

  lists(character: string): boolean {
    return !this.#idsOf(character).includes(0);
  }

  /** Some colour fonts list characters that they draw only in ways which are not read here. */
  draws(character: string): boolean {
    const isSeen = ({ path, png }: Glyph) => path !== '' || png !== undefined;
    const hasInk = () => this.shape(character, 0, character.length, false).glyphs.some(({ glyph }) => isSeen(glyph));
    const isBlank = () => character.replace(UNSEEN, '').trim() === '';
    const draws = this.#drawable.get(character) ?? (this.lists(character) && (isBlank() || hasInk()));
    this.#drawable.set(character, draws);
    return draws;
  }

  /** A part of `text`, from left to right. The text around it decides how its letters join. */
  shape(text: string, start: number, end: number, rightToLeft: boolean): Shaped {
    const from = Math.max(0, start - 8);
    buffer.reset();
    buffer.addText(text.slice(from, end + 8), start - from, end - start);
    buffer.setDirection(rightToLeft ? harfbuzz.Direction.RTL : harfbuzz.Direction.LTR);
    // Left alone, the language would be the machine's.
    buffer.setLanguage('und');
    buffer.guessSegmentProperties();
    harfbuzz.shape(this.#font, buffer);
    const positions = buffer.getGlyphPositions();
    const glyphs: PlacedGlyph[] = [];
    let width = 0;
    for (const [index, { codepoint }] of buffer.getGlyphInfos().entries()) {
      const { xAdvance = 0, xOffset = 0, yOffset = 0 } = positions[index] ?? {};
      glyphs.push({ glyph: this.#glyph(codepoint), x: width + xOffset, y: -yOffset });
      width += xAdvance;
    }
    return { glyphs, width };
  }

  #glyph(id: number): Glyph {
    const known = this.#glyphs.get(id);
    if (known) return known;
    const { xBearing = 0, yBearing = 0, width = 0, height = 0 } = this.#font.glyphExtents(id) ?? {};
    const ink = { left: xBearing, top: -yBearing, right: xBearing + width, bottom: -yBearing - height };
    const png = this.#font.getGlyphColorPng(id);
    const glyph = png
      ? bitmapGlyph(Buffer.from(png), this.#font.glyphHAdvance(id))
      : { path: this.#font.glyphToPath(id).replace(/(\.\d)\d+(?![\de])/g, '$1'), png: undefined, ink };
    this.#glyphs.set(id, glyph);
    return glyph;
  }
}
