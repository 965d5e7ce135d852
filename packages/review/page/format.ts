import type { Facts, OpenAction } from '#sdk';

export const shortId = (id: string) => id.slice(0, 6);

/** Of a fixed width, so that a running clock holds still. */
export function formatTime(seconds: number, withFraction = true): string {
  const written = new Date(Math.round(seconds * 100) * 10).toISOString();
  return written.slice(11, withFraction ? 22 : 19).replace(/^00:0?|^0/, '');
}

/** A moment or a range. */
export const formatSpan = ({ start, end = start }: { start: number; end?: number }) =>
  end > start ? `${formatTime(start)}–${formatTime(end)}` : formatTime(start);

export function describe({ kind, duration, width, height, fps, hasAudio }: Facts): string {
  const parts = [
    duration !== undefined && formatTime(duration),
    kind !== 'audio' && `${width}×${height}`,
    kind === 'video' && `${Number(fps?.toFixed(3))} fps`,
    kind === 'video' && !hasAudio && 'silent',
  ];
  return parts.filter(Boolean).join(' · ');
}

export function size(bytes: number): string {
  const [unit, scale] = bytes >= 1e9 ? ['GB', 1e9] : bytes >= 1e6 ? ['MB', 1e6] : ['kB', 1e3];
  return `${(bytes / scale).toFixed(1)} ${unit}`;
}

const STATUS: Record<OpenAction['effect']['status'], string> = {
  pending: 'Waiting for you',
  approved: 'Approved, not yet run',
  denied: 'Denied',
  started: 'Running',
  done: 'Done',
  failed: 'Failed',
  unknown: 'Outcome unknown',
  compensated: 'Taken back',
};
const UPLOAD_STATUS = { ...STATUS, started: 'Sending', done: 'Sent' };

export const statusOf = (type: string, status: keyof typeof STATUS) =>
  (type === 'upload' ? UPLOAD_STATUS : STATUS)[status];

export const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

export const counted = (count: number, noun: string) => `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
