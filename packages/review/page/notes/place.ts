import { formatTime } from '../format.js';

/** A moment or a range, as it is written. */
export const placeText = (start: number, end = start) =>
  end > start ? `${formatTime(start)} – ${formatTime(end)}` : formatTime(start);
