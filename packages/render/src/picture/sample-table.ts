import { type FileHandle, open } from 'node:fs/promises';
import type { Size } from '#core';

/** What a file says of its picture. */
export interface FrameTable {
  size: Size;
  /** Timestamp units per second. */
  timeScale: number;
  /** When each frame is shown, in any order. */
  times: Float64Array;
}

function boxSize(header: Buffer, rest: number): { size: number; skip: number } {
  const size = header.readUInt32BE(0);
  return size === 1 ? { size: Number(header.readBigUInt64BE(8)), skip: 16 } : { size: size < 8 ? rest : size, skip: 8 };
}

async function readMovieBox(file: FileHandle): Promise<Buffer | undefined> {
  const { size: end } = await file.stat();
  for (let position = 0; position + 8 <= end; ) {
    const { buffer: header } = await file.read(Buffer.alloc(16), 0, 16, position);
    const { size, skip } = boxSize(header, end - position);
    if (size < skip || position + size > end) return undefined;
    if (header.toString('latin1', 4, 8) === 'moov') {
      return (await file.read(Buffer.alloc(size - skip), 0, size - skip, position + skip)).buffer;
    }
    position += size;
  }
  return undefined;
}

/** The body of the first box along a path such as `mdia/minf`. */
function find(parent: Buffer | undefined, path: string): Buffer | undefined {
  const [type, ...deeper] = path.split('/');
  for (let rest = parent; rest && rest.length >= 8; ) {
    const { size, skip } = boxSize(rest, rest.length);
    if (rest.toString('latin1', 4, 8) === type) {
      const body = rest.subarray(skip, size);
      return deeper.length > 0 ? find(body, deeper.join('/')) : body;
    }
    rest = rest.subarray(Math.max(size, 8));
  }
  return undefined;
}

/** A run-length table, as one value for each sample. */
function* expanded(table: Buffer | undefined): Generator<number> {
  for (let row = 8; table && row + 8 <= table.length; row += 8) {
    for (let left = table.readUInt32BE(row); left > 0; left--) yield table.readInt32BE(row + 4);
  }
}

/** The media time at which the track starts to play. A delay before it reads as -1, which lies on no grid. */
function editStart(list: Buffer | undefined): number {
  if (!list) return 0;
  return list[0] === 1 ? Number(list.readBigInt64BE(16)) : list.readInt32BE(12);
}

function timesOf(samples: Buffer | undefined, start: number): Float64Array {
  const offsets = expanded(find(samples, 'ctts'));
  let decoded = 0;
  return Float64Array.from(expanded(find(samples, 'stts')), (duration) => {
    const shown = decoded + (offsets.next().value ?? 0) - start;
    decoded += duration;
    return shown;
  });
}

/** Reads the first track of an MP4 or MOV from its sample tables, which is far cheaper than a process. */
export async function readSampleTable(path: string): Promise<FrameTable | undefined> {
  const file = await open(path);
  const track = find(await readMovieBox(file).finally(() => file.close()), 'trak');
  const header = find(track, 'mdia/mdhd');
  const samples = find(track, 'mdia/minf/stbl');
  const description = find(samples, 'stsd');
  if (!header || !description || description.length < 44) return undefined;
  return {
    size: { width: description.readUInt16BE(40), height: description.readUInt16BE(42) },
    timeScale: header.readUInt32BE(header[0] === 1 ? 20 : 12),
    times: timesOf(samples, editStart(find(track, 'edts/elst'))),
  };
}
