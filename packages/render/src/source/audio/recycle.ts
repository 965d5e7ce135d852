// Each 64 MB of new buffers makes Node collect its whole heap, which would take longer than the mixing itself.

/** Values in a buffer: a block of stereo, and what a limiter reads around it. */
const CAPACITY = 49_152;
/** Shorter arrays are cheap, and would hold a whole buffer if they were kept. */
const LEAST = 8192;
const MOST_SPARE = 8;

const inUse = new WeakSet<ArrayBufferLike>();
const spare: ArrayBufferLike[] = [];

/** An array that may hold anything, for the caller to fill. */
export function unfilled(length: number): Float64Array {
  if (length < LEAST || length > CAPACITY) return new Float64Array(length);
  const buffer = spare.pop() ?? new ArrayBuffer(CAPACITY * Float64Array.BYTES_PER_ELEMENT);
  inUse.add(buffer);
  return new Float64Array(buffer, 0, length);
}

/** Lets `unfilled` use a block's memory again. Nothing may read the block after this. It need not be called. */
export function recycle({ buffer }: Float64Array): void {
  if (inUse.delete(buffer) && spare.length < MOST_SPARE) spare.push(buffer);
}
