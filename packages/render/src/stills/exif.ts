import type { Exif } from 'sharp';

// Tags are kept by name, never by default: maker notes and thumbnails can give away a place, or what was cropped out.
const PICTURE_TAGS: Record<number, string> = {
  270: 'ImageDescription',
  271: 'Make',
  272: 'Model',
  305: 'Software',
  306: 'DateTime',
  315: 'Artist',
  33432: 'Copyright',
};
const CAMERA_TAGS: Record<number, string> = {
  33434: 'ExposureTime',
  33437: 'FNumber',
  34850: 'ExposureProgram',
  34855: 'ISOSpeedRatings',
  36867: 'DateTimeOriginal',
  36868: 'DateTimeDigitized',
  36880: 'OffsetTime',
  36881: 'OffsetTimeOriginal',
  37380: 'ExposureBiasValue',
  37383: 'MeteringMode',
  37385: 'Flash',
  37386: 'FocalLength',
  37521: 'SubSecTimeOriginal',
  41987: 'WhiteBalance',
  41989: 'FocalLengthIn35mmFilm',
  42032: 'CameraOwnerName',
  42035: 'LensMake',
  42036: 'LensModel',
};
const CAMERA_DIRECTORY = 0x8769;
const [TEXT, SHORT, LONG, FRACTION, SIGNED_FRACTION] = [2, 3, 4, 5, 10];
const ENTRY_BYTES = 12;

/** The first value of each wanted tag in the TIFF directory at `start`, as text. */
function readDirectory(tiff: Buffer, start: number, names: Record<number, string>): Record<string, string> {
  const view = new DataView(tiff.buffer, tiff.byteOffset, tiff.length);
  const little = tiff[0] === 0x49;
  const short = (at: number) => (at + 2 <= tiff.length ? view.getUint16(at, little) : 0);
  const long = (at: number) => (at + 4 <= tiff.length ? view.getUint32(at, little) : 0);

  function valueAt(entry: number): string {
    const [type, count, held] = [short(entry + 2), long(entry + 4), entry + 8];
    const elsewhere = long(held);
    if (type === SHORT) return String(short(count > 2 ? elsewhere : held));
    if (type === LONG) return String(elsewhere);
    if (type === FRACTION) return `${long(elsewhere)}/${long(elsewhere + 4)}`;
    if (type === SIGNED_FRACTION) return `${long(elsewhere) | 0}/${long(elsewhere + 4) | 0}`;
    const from = count > 4 ? elsewhere : held;
    return type === TEXT ? (tiff.toString('utf8', from, from + count).split('\0')[0] ?? '') : '';
  }

  const first = start || long(4);
  const entries = Array.from({ length: short(first) }, (_, index) => first + 2 + index * ENTRY_BYTES);
  const tags = entries.map((entry) => [names[short(entry)], entry] as const);
  return Object.fromEntries(tags.flatMap(([name, entry]) => (name && valueAt(entry) ? [[name, valueAt(entry)]] : [])));
}

/** Who took the picture, when and with what, in the form that sharp writes. */
export function keptExif(block: Buffer): Exif {
  const tiff = block.subarray(block.toString('latin1', 0, 4) === 'Exif' ? 6 : 0);
  const { camera } = readDirectory(tiff, 0, { [CAMERA_DIRECTORY]: 'camera' });
  return {
    IFD0: readDirectory(tiff, 0, PICTURE_TAGS),
    IFD2: Number(camera) > 0 ? readDirectory(tiff, Number(camera), CAMERA_TAGS) : {},
  };
}
