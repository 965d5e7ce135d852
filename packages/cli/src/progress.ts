const BAR = 24;
const REDRAW_MS = 80;
const CLEAR = '\r\x1b[2K';

/** One line on a terminal that is drawn over, and gone when the work ends. */
export function progressBar(stream: Pick<NodeJS.WriteStream, 'write' | 'columns'>) {
  let drawnAt: number | undefined;
  return {
    show(fraction: number, detail: string): void {
      const now = performance.now();
      if (drawnAt !== undefined && now - drawnAt < REDRAW_MS) return;
      drawnAt = now;
      const bar = '█'.repeat(Math.round(fraction * BAR)).padEnd(BAR, '░');
      const line = `${bar} ${String(Math.floor(fraction * 100)).padStart(3)}%  ${detail}`;
      // A line that wraps cannot be drawn over.
      stream.write(CLEAR + line.slice(0, (stream.columns || 80) - 1));
    },
    clear(): void {
      if (drawnAt !== undefined) stream.write(CLEAR);
    },
  };
}
