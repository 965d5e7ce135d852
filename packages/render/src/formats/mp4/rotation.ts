import type { Size } from '#core';

/** How many degrees clockwise a player turns stored frames. */
export const ROTATIONS = [90, 180, 270] as const;
export type Rotation = (typeof ROTATIONS)[number];

/** One, in the matrix's fixed point. */
const ONE = 1 << 16;

/** The size at which frames are stored, if they are shown at `size`. */
export function storedSize(size: Size, rotation: Rotation | undefined): Size {
  return rotation === 90 || rotation === 270 ? { width: size.height, height: size.width } : size;
}

/** The display matrix for frames of a stored size. It moves them back to the origin, which Apple's players need. */
export function displayMatrix(rotation?: Rotation, { width, height }: Size = { width: 0, height: 0 }): number[] {
  const [cos = 1, sin = 0, x = 0, y = 0] = rotation
    ? { 90: [0, 1, height, 0], 180: [-1, 0, width, height], 270: [0, -1, 0, width] }[rotation]
    : [];
  return [cos, sin, 0, -sin, cos, 0, x, y].map((value) => (value * ONE) >>> 0).concat(1 << 30);
}

/** The rotation of a matrix that does nothing else to the picture: one that mirrors, scales or skews has none. */
export function rotationOf(matrix: readonly number[]): Rotation | undefined {
  return ROTATIONS.find((rotation) =>
    displayMatrix(rotation).every((value, place) => place > 5 || value === (matrix[place] ?? 0) >>> 0),
  );
}
