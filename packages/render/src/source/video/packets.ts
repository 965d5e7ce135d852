import { ffprobeLines } from '../../ffmpeg/ffprobe.js';

/** A video track's packets, from its first keyframe on. Times are in the track's time base. */
export interface Packets {
  /** When each frame is shown, in order. Frames that an edit list hides are not here. */
  times: Float64Array;
  /** `bytes` counts up to the next keyframe. */
  keyframes: { time: number; keyBytes: number; bytes: number }[];
  lastDuration: number;
  /** When the last packet is decoded. If the file is cut off, frames from then on may be missing. */
  lastDecoded: number;
  /** How many packets must be decoded to be sure of the first frame shown. */
  lead: number;
  /** Whether each packet says when it is shown. Otherwise the times are those of decoding. */
  stamped: boolean;
  /** Whether the clock only runs forward, so that a time names one place in the file. */
  ordered: boolean;
}

/** A frame may be coded as two packets, and a decoder holds back at most this many frames. */
const FIELDS = 2;
const MAX_REORDER = 18;
/** The `lead` of a track that starts with a keyframe, and shows it first. */
export const USUAL_LEAD = FIELDS;

/** Columns of numbers, because a long recording has millions of packets. NaN stands for what is not given. */
export class PacketTable {
  readonly #shown: number[] = [];
  readonly #decoded: number[] = [];
  readonly #hidden = new Set<number>();
  readonly #keyframes: { row: number; keyBytes: number; bytes: number }[] = [];
  #skipped = 0;
  #latest = { time: -Infinity, duration: 0 };

  /** Takes a line of ffprobe's `pts,dts,duration,size,flags`. */
  add(line: string): void {
    const [pts, dts, duration, size, flags] = line.split(',');
    if (flags === undefined) return;
    const [row, bytes] = [this.#shown.length, Number(size)];
    if (flags.startsWith('K')) this.#keyframes.push({ row, keyBytes: bytes, bytes: 0 });
    const keyframe = this.#keyframes.at(-1);
    if (!keyframe) {
      this.#skipped++;
      return;
    }
    keyframe.bytes += bytes;
    this.#shown.push(Number(pts));
    this.#decoded.push(Number(dts));
    const time = Number(pts === 'N/A' ? dts : pts);
    if (flags.includes('D')) this.#hidden.add(row);
    else if (time >= this.#latest.time) this.#latest = { time, duration: Number(duration) || 0 };
  }

  packets(): Packets {
    const stamped = !this.#shown.some(Number.isNaN);
    const all = stamped ? this.#shown : this.#decoded;
    const [first = 0] = all;
    const times = Float64Array.from(all.filter((_, row) => !this.#hidden.has(row))).sort();
    const [earliest = first] = times;
    // Only the decoder knows whether frames shown before the first keyframe refer to a GOP that the file lacks.
    const certain = stamped && earliest >= first;
    const decoded = this.#decoded.filter(Number.isFinite);
    return {
      times,
      keyframes: this.#keyframes.map(({ row, ...sizes }) => ({ time: all[row] ?? first, ...sizes })),
      lastDuration: this.#latest.duration,
      lastDecoded: decoded.at(-1) ?? first,
      lead: this.#skipped + all.indexOf(earliest) + (certain ? FIELDS : MAX_REORDER),
      stamped,
      ordered: !all.some(Number.isNaN) && decoded.every((time, row) => time >= (decoded[row - 1] ?? time)),
    };
  }
}

export async function readPackets(path: string, stream: number, signal?: AbortSignal): Promise<Packets> {
  const table = new PacketTable();
  const options = ['-select_streams', `${stream}`, '-show_entries', 'packet=pts,dts,duration,size,flags'];
  await ffprobeLines(path, [...options, '-of', 'csv=p=0'], (line) => table.add(line), { signal });
  return table.packets();
}
