import { readContents } from '../probe/streams.js';

const LOCATION = /location|gps|xyz|latitude|longitude|altitude|coordinates|xmp|exif/i;
/** A place in ISO 6709, under whatever name a maker gives it. */
const COORDINATES = /[+-]\d{2,6}\.\d+[+-]\d{3,7}\.\d/;
/** These describe the old file's own bytes, and would be false of the new one. */
const ABOUT_THE_FILE = /^(major_brand|minor_version|compatible_brands|encoder|duration|timecode|itunsmpb)$/i;

const escaped = (text: string) => text.replaceAll(/[=;#\\\n\r]/g, '\\$&');

/** The tags worth keeping, in ffmpeg's metadata format. */
export function metadataText(tags: Record<string, string>): string {
  const kept = Object.entries(tags).filter(
    ([name, value]) => !LOCATION.test(name) && !COORDINATES.test(value) && !ABOUT_THE_FILE.test(name),
  );
  return `;FFMETADATA1\n${kept.map(([name, value]) => `${escaped(name)}=${escaped(value)}\n`).join('')}`;
}

export async function keptMetadata(path: string, signal?: AbortSignal): Promise<string> {
  const { format } = await readContents(path, { signal });
  return metadataText(format.tags ?? {});
}
