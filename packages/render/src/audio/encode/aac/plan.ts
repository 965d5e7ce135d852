import type { SoundSource } from '../../../source/audio/track.js';
import type { MixInput } from '../../plan/mixdown.js';
import type { AudioPlan } from '../../plan/plan.js';

// A source is encoded once, and its packets are copied wherever it plays untouched. Only the seams are encoded afresh.

/** Samples in a packet. Packet `k` is made of the samples from `(k - 1) * PACKET` to `(k + 1) * PACKET`. */
export const PACKET = 1024;
/** The packets that an encoder is given before and after those that are kept, so that it has settled. */
export const LEAD_IN = 5;
export const LEAD_OUT = 2;
/** Two encoders agree on how their packets overlap only where both have seen the same sound for a while. */
const MARGIN = 3;
/** A source is encoded in cells of this many packets, on a grid in its own time. */
const CELL = 2048;
/** A cell of which less is heard is not worth encoding. */
const LEAST_CELL_SHARE = 1 / 8;
/** A shorter piece is encoded whole in about the time that it takes to start an encoder. */
const LEAST_PACKETS = 900;
/** An MP4 header counts samples in 32 bits. */
export const MOST_SAMPLES = 2 ** 31;

export interface Packets {
  first: number;
  count: number;
}

export interface Cell extends Packets {
  source: SoundSource;
  gain: number;
}

/** Packets of the piece. With `copy`, they are those of a cell, from its `offset`th on. */
export interface PacketSpan extends Packets {
  copy?: { cell: Cell; offset: number };
}

export interface Splice {
  /** The plan as the spans play it. */
  plan: AudioPlan;
  spans: PacketSpan[];
}

export const packetsIn = (samples: number) => Math.ceil(samples / PACKET) + 1;

/** What an input plays of the stretch of its source from `begin` to `end`. It fades where that cuts it short. */
export function within(mixInput: MixInput, begin: number, end: number): MixInput {
  const [early, late] = [Math.max(0, begin - mixInput.from), Math.max(0, mixInput.from + mixInput.length - end)];
  return {
    ...mixInput,
    start: mixInput.start + early,
    from: mixInput.from + early,
    length: mixInput.length - early - late,
    enters: early > 0 ? 0 : mixInput.enters,
    leaves: late > 0 ? 0 : mixInput.leaves,
  };
}

/** Slips an input's material by up to half a packet, so that its packets, one of them at `origin`, fall on the piece's. */
export function slipped(mixInput: MixInput, available: number, origin = 0): MixInput {
  const from = mixInput.start + origin + Math.round((mixInput.from - mixInput.start - origin) / PACKET) * PACKET;
  // What slips past an end of the source is left out, so that the fade falls on sound.
  return within({ ...mixInput, from }, 0, Math.max(available, mixInput.from + mixInput.length));
}

export function withInputs(plan: AudioPlan, mixInputs: readonly MixInput[]): AudioPlan {
  const heard = mixInputs.filter(({ length }) => length > 0).sort((left, right) => left.start - right.start);
  return { ...plan, piece: { ...plan.piece, mixInputs: heard } };
}

function onGrid(plan: AudioPlan): AudioPlan {
  const mixInputs = plan.piece.mixInputs.map((mixInput) => {
    const material = plan.piece.materials[mixInput.material];
    return material?.kind === 'source' ? slipped(mixInput, material.length) : mixInput;
  });
  return withInputs(plan, mixInputs);
}

/** The packets in which an input plays at a steady level, from between two samples of its material, less a margin. */
export function steadyPackets(
  mixInput: MixInput,
  [begin, end]: [number, number],
  plan: AudioPlan,
  margin: number,
): Packets {
  const { fade, length, window } = plan;
  const lead = mixInput.from - mixInput.start;
  const first = Math.ceil(Math.max(mixInput.start, fade.in, begin - lead) / PACKET) + 1 + margin;
  const steadyEnd = Math.min(mixInput.start + mixInput.length, length - fade.out, window.length, end - lead);
  return { first, count: mixInput.curves.length > 0 ? 0 : Math.floor(steadyEnd / PACKET) - margin - first };
}

/** The spans in which one source plays alone at a steady level, from cells of which enough is heard. */
function copies(plan: AudioPlan): PacketSpan[] {
  const { piece } = plan;
  const cells = new Map<string, { cell: Cell; spans: PacketSpan[] }>();
  for (const mixInput of piece.mixInputs) {
    const { material: index, start, from, gain } = mixInput;
    const material = piece.materials[index];
    if (material?.kind !== 'source') continue;
    const lead = (from - start) / PACKET;
    const steady = steadyPackets(mixInput, [0, material.length], plan, MARGIN);
    const end = steady.first + steady.count;
    for (let { first } = steady; first < end; ) {
      const offset = (first + lead) % CELL;
      const place = first + lead - offset;
      const name = `${index} ${gain} ${place}`;
      const cell = {
        source: material.source,
        gain,
        first: place,
        count: Math.min(CELL, packetsIn(material.length) - place),
      };
      const known = cells.get(name) ?? { cell, spans: [] };
      const count = Math.min(end - first, CELL - offset);
      known.spans.push({ first, count, copy: { cell: known.cell, offset } });
      cells.set(name, known);
      first += count;
    }
  }
  const used = [...cells.values()].filter(({ cell, spans }) => countOf(spans) >= cell.count * LEAST_CELL_SHARE);
  return used.flatMap(({ spans }) => spans).sort((left, right) => left.first - right.first);
}

const countOf = (spans: readonly Packets[], extra = 0) => spans.reduce((sum, { count }) => sum + count + extra, 0);

export function suitsSplicing({ besidePicture, encoding, piece, mixes, loudness, window }: AudioPlan): boolean {
  const isAac = encoding.encoder === 'aac' && encoding.channels <= 2;
  const isLong = packetsIn(window.length) >= LEAST_PACKETS && window.length < MOST_SAMPLES;
  // Music and a loudness change every sample after a cut. Filtered sound runs on into its source, which must not slip.
  const isPlain = mixes.length === 0 && !loudness && piece.materials.every(({ kind }) => kind !== 'filtered');
  return besidePicture && isAac && isLong && isPlain && window.start === 0;
}

/** Whether encoding these seams is much less work than encoding the whole. */
export const areFew = (seams: readonly Packets[], { window }: AudioPlan): boolean =>
  countOf(seams, LEAD_IN + LEAD_OUT) <= packetsIn(window.length) / 2;

/** How to make a track from packets, or nothing if it is better encoded whole. It never depends on what is cached. */
export function planSplice(exact: AudioPlan): Splice | undefined {
  if (!suitsSplicing(exact)) return undefined;
  const plan = onGrid(exact);
  const total = packetsIn(plan.window.length);
  const spans: PacketSpan[] = [];
  let done = 0;
  for (const span of [...copies(plan), { first: total, count: 0 }]) {
    if (span.first > done) spans.push({ first: done, count: span.first - done });
    if (span.count > 0) spans.push(span);
    done = span.first + span.count;
  }
  const seams = spans.filter(({ copy }) => !copy);
  return areFew(seams, plan) ? { plan, spans } : undefined;
}
