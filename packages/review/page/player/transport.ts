import { useLayoutEffect, useState } from 'preact/hooks';
import type { Pairing } from '#sdk';
import { clamp } from '../clamp.js';
import { across, otherThan, type Side } from './pairing.js';

const FASTEST = 8;
/** The rates at which browsers play. */
const [LEAST_RATE, MOST_RATE] = [1 / 16, 16];
/** A follower that is further off than this many seconds jumps. A nearer one catches up by its speed. */
const MOST_DRIFT = 0.25;
/** Browsers keep time in microseconds, so the very start of a frame may round into the one before. */
export const INSIDE_FRAME = 0.0005;
const AUDIO_STEPS = 25;

/** An element, and the seconds of its side that it holds. */
interface Player {
  element: HTMLMediaElement;
  start: number;
  end: number;
}

/** The clock of one or two players. One side leads and is heard; the other keeps to the same material. */
export class Transport {
  lead: Side = 'b';
  /** Seconds on the leader's timeline. */
  time = 0;
  /** Negative is backwards, and 0 is paused. */
  speed = 0;
  #pairing: Pairing | undefined;
  #comparing = false;
  #frame = 0;
  readonly #players: Partial<Record<Side, Player>> = {};
  readonly #listeners = new Set<() => void>();

  /** Keeps to the same moment where the new pairing says where that is, and starts other material afresh. */
  load(pairing: Pairing, comparing: boolean): void {
    const watched = this.#pairing?.b;
    const sources = new Set(watched?.clips.map(({ source }) => source));
    const time = pairing.b.clips.some(({ source }) => sources.has(source)) ? this.at('b').time : 0;
    const onA = watched?.id === pairing.a?.id && watched?.id !== pairing.b.id && time > 0;
    [this.#pairing, this.#comparing, this.speed] = [pairing, comparing, 0];
    const lead = comparing && pairing.b.facts.kind === 'image' ? 'a' : 'b';
    this.seek(lead, onA ? across(pairing.links, 'a', time).time : time);
  }

  /** Gives the function that detaches it. */
  attach(side: Side, player: Player): () => void {
    this.#players[side] = player;
    this.#place(side);
    this.run(this.speed);
    return () => {
      player.element.pause();
      if (this.#players[side] === player) delete this.#players[side];
    };
  }

  durationOf(side: Side): number {
    return this.#pairing?.[side]?.facts.duration ?? 0;
  }

  /** A side's position, and its pace against the leader's. */
  at(side: Side): { time: number; pace: number } {
    if (side === this.lead) return { time: this.time, pace: 1 };
    const { time, pace } = across(this.#pairing?.links ?? [], this.lead, this.time + INSIDE_FRAME / 10);
    // Backwards, a frame is met at its end, which belongs to the next one.
    const shown = pace < 0 ? time - 2 * INSIDE_FRAME : time;
    return { time: this.#within(side, shown), pace: time < this.durationOf(side) ? pace : 0 };
  }

  /** The number of the leader's frame. */
  get frame(): number {
    return Math.floor((this.time + INSIDE_FRAME) * this.#rateOf(this.lead));
  }

  seek(side: Side, time: number): void {
    const playable = this.#comparing || side === 'b';
    this.lead = playable ? side : 'b';
    this.time = this.#within(this.lead, playable ? time : across(this.#pairing?.links ?? [], side, time).time);
    this.#place(this.lead);
    this.run(this.speed);
  }

  step(frames: number, seconds = 0): void {
    this.speed = 0;
    this.seek(this.lead, (this.frame + frames) / this.#rateOf(this.lead) + seconds);
  }

  toggle(): void {
    if (this.speed === 0) this.shuttle(1);
    else this.run(0);
  }

  /** As J and L do: each press in the same direction doubles the speed. */
  shuttle(direction: 1 | -1): void {
    const atEnd = this.time >= this.#within(this.lead, Number.POSITIVE_INFINITY);
    if (direction > 0 && this.speed === 0 && atEnd) this.seek(this.lead, 0);
    this.run(direction * clamp(this.speed * direction * 2, 1, FASTEST));
  }

  run(speed: number): void {
    this.speed = speed;
    cancelAnimationFrame(this.#frame);
    this.#tick(performance.now(), 0);
  }

  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #rateOf(side: Side): number {
    return this.#pairing?.[side]?.facts.fps ?? AUDIO_STEPS;
  }

  #within(side: Side, time: number): number {
    return clamp(time, 0, this.durationOf(side) - 1 / this.#rateOf(side));
  }

  /** Nothing while the side waits for the part that it has come to. */
  #playerOf(side: Side): Player | undefined {
    const [player, time] = [this.#players[side], this.at(side).time + INSIDE_FRAME];
    return player && time >= player.start && time < player.end ? player : undefined;
  }

  #place(side: Side): void {
    const player = this.#playerOf(side);
    if (!player) return;
    const wanted = this.at(side).time + INSIDE_FRAME - player.start;
    if (Math.abs(player.element.currentTime - wanted) > INSIDE_FRAME / 2) player.element.currentTime = wanted;
  }

  #tick(now: number, elapsed: number): void {
    const leader = this.#playerOf(this.lead);
    if (leader && this.speed !== 0) {
      const { element, start, end } = leader;
      const played = element.ended ? end : start + element.currentTime;
      // No browser plays backwards, so that is done by seeking.
      const time = this.speed > 0 ? played : this.time + elapsed * this.speed;
      this.time = this.#within(this.lead, time);
      const isAtEnd = element.ended && this.time + INSIDE_FRAME < end;
      if (this.speed > 0 ? isAtEnd : time <= 0) this.speed = 0;
    }
    for (const side of [this.lead, otherThan(this.lead)]) this.#drive(side);
    for (const listener of this.#listeners) listener();
    if (this.speed === 0) return;
    this.#frame = requestAnimationFrame((next) => this.#tick(next, Math.max(0, next - now) / 1000));
  }

  #drive(side: Side): void {
    const { element: player, start = 0 } = this.#playerOf(side) ?? {};
    if (!player) return;
    const { time, pace } = this.at(side);
    const leads = side === this.lead;
    player.muted = !leads || !this.#pairing?.[side]?.facts.hasAudio;
    if (this.speed <= 0 || pace <= 0 || !this.#playerOf(this.lead)) {
      player.pause();
      if (this.speed === 0 || !player.seeking) this.#place(side);
      return;
    }
    const behind = leads ? 0 : time - start - player.currentTime;
    if (Math.abs(behind) > MOST_DRIFT * this.speed && !player.seeking) this.#place(side);
    const nudge = Math.round(clamp(behind * 4, -0.5, 0.5) * 10) / 10;
    player.playbackRate = clamp(this.speed * pace * (1 + nudge), LEAST_RATE, MOST_RATE);
    // A pause that interrupts the start rejects it, which is no failure.
    if (player.paused && !player.ended) player.play().catch(() => {});
  }
}

/** Draws a component again whenever the transport moves. */
export function useTransport(transport: Transport): void {
  const [, redraw] = useState({});
  useLayoutEffect(() => transport.listen(() => redraw({})), [transport]);
}
