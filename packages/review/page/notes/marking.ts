import { useState } from 'preact/hooks';
import type { Pairing } from '#sdk';
import { useKeys } from '../keys.js';
import type { PanelName } from '../panels.js';
import type { Transport } from '../player/transport.js';

/** What a note is about: a moment or a range, in seconds on the edit that the person was looking at. */
export interface Mark {
  asOf: string;
  start: number;
  end?: number;
  /** A still has no times. */
  still?: boolean;
}

export interface Marking {
  mark: Mark | undefined;
  setMark(mark: Mark | undefined): void;
  /** The frame under the playhead, on the side that is heard. */
  playhead(): Mark | undefined;
  markIn(): void;
  markOut(): void;
  /** Stops the player, and keeps its record on screen. */
  pause(): void;
  /** Pauses, and asks for the focus in the box. */
  write(): void;
  /** Counts the calls of `write`. */
  writes: number;
}

interface Options {
  pairing: Pairing | undefined;
  transport: Transport;
  /** Keeps newer edits from taking the player. */
  hold(): void;
  openTab(choose: (open: PanelName | undefined) => PanelName): void;
}

/** The moment or range of the note that is being written, which the transcript and the notes share. */
export function useMarking({ pairing, transport, hold, openTab }: Options): Marking {
  const [mark, remember] = useState<Mark>();
  const [writes, setWrites] = useState(0);
  const setMark = (next: Mark | undefined) => {
    if (next) hold();
    remember(next);
  };
  const frame = () => {
    // Neither of two stills is heard, so a note is about the one that was picked.
    const side = pairing?.b.facts.kind === 'image' ? pairing.b : pairing?.[transport.lead];
    if (!side) return undefined;
    const { kind, fps, duration = 0 } = side.facts;
    const [start, length] = fps ? [transport.frame / fps, 1 / fps] : [transport.time, 0];
    return { asOf: side.id, start, end: Math.min(start + length, duration), duration, still: kind === 'image' };
  };
  const playhead = () => {
    const now = frame();
    return now && { asOf: now.asOf, start: now.start, still: now.still };
  };
  // As in an editor, an open end is the end of the piece, and the frame at the out point is included.
  const markEdge = (edge: 'start' | 'end') => () => {
    const now = frame();
    if (!now || now.still) return;
    const kept = mark?.asOf === now.asOf ? mark : undefined;
    const earlier = kept && kept.start < now.end ? kept.start : 0;
    const later = kept?.end !== undefined && kept.end > now.start ? kept.end : now.duration;
    const [start, end] = edge === 'start' ? [now.start, later] : [earlier, now.end];
    if (start < end) setMark({ asOf: now.asOf, start, end });
    // The transcript shows the range too, and the person may be using it to find the other end.
    openTab((open) => (open === 'Transcript' ? open : 'Notes'));
  };
  const pause = () => {
    transport.run(0);
    hold();
  };
  const write = () => {
    pause();
    openTab(() => 'Notes');
    setWrites(writes + 1);
  };
  const [markIn, markOut] = [markEdge('start'), markEdge('end')];
  useKeys({ n: write, i: markIn, o: markOut });
  return { mark, setMark, playhead, markIn, markOut, pause, write, writes };
}
