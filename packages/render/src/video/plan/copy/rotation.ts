import { type Rotation, rotationOf } from '../../../formats/mp4/rotation.js';
import type { Stream } from '../../../source/streams.js';
import type { Filter } from '../../../types/filter.js';

/** Nothing if the track is upright, or has a matrix on which players disagree, such as one that mirrors. */
export function rotationOfTrack({ side_data_list = [] }: Stream): Rotation | undefined {
  const text = side_data_list.find(({ displaymatrix }) => displaymatrix)?.displaymatrix ?? '';
  // ffprobe starts each row with its number and a colon.
  return rotationOf(text.match(/(?<= )-?\d+/g)?.map(Number) ?? []);
}

/** Turns upright frames to the way that they are stored. */
export function turnBackFilters(rotation: Rotation | undefined): Filter[] {
  if (rotation === 180) return [{ name: 'hflip' }, { name: 'vflip' }];
  return rotation ? [{ name: 'transpose', options: { dir: rotation === 90 ? 'cclock' : 'clock' } }] : [];
}
