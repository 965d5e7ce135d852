import type { Range } from '#core';

/** Gathers positions, given in order, into ranges. */
export class Runs {
  readonly #found: Range[] = [];
  readonly #shortest: number;
  #start = 0;
  #end = 0;

  /** Ranges of fewer than `shortest` positions are left out. */
  constructor(shortest: number) {
    this.#shortest = Math.max(1, shortest);
  }

  add(position: number): void {
    if (position !== this.#end) this.startAt(position);
    this.#end = position + 1;
  }

  /** Begins a new range, even if it touches the last. */
  startAt(position: number): void {
    if (this.#end - this.#start >= this.#shortest) this.#found.push({ start: this.#start, end: this.#end });
    this.#start = position;
    this.#end = position + 1;
  }

  ranges(): Range[] {
    const open = this.#end - this.#start >= this.#shortest ? [{ start: this.#start, end: this.#end }] : [];
    return [...this.#found, ...open];
  }
}
