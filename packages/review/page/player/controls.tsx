import type { ComponentChildren } from 'preact';
import { Icon } from '../components.js';
import { formatTime } from '../format.js';
import { useKeys } from '../keys.js';
import { type Transport, useTransport } from './transport.js';

export function Controls({ transport, children }: { transport: Transport; children: ComponentChildren }) {
  useTransport(transport);
  const { speed, time, lead } = transport;
  const nudge = (by: number) => (event: KeyboardEvent) => (event.shiftKey ? transport.step(0, by) : transport.step(by));
  useKeys({
    ' ': () => transport.toggle(),
    j: () => transport.shuttle(-1),
    k: () => transport.run(0),
    l: () => transport.shuttle(1),
    arrowleft: nudge(-1),
    arrowright: nudge(1),
    home: () => transport.seek(lead, 0),
    end: () => transport.seek(lead, transport.durationOf(lead)),
  });
  return (
    <div class="controls">
      <button type="button" class="round" aria-label="Previous frame" onClick={() => transport.step(-1)}>
        <Icon name="back" />
      </button>
      <button type="button" class="round play" aria-label={speed ? 'Pause' : 'Play'} onClick={() => transport.toggle()}>
        <Icon name={speed ? 'pause' : 'play'} />
      </button>
      <button type="button" class="round" aria-label="Next frame" onClick={() => transport.step(1)}>
        <Icon name="forward" />
      </button>
      <p class="clock" role="timer" aria-label="Position">
        {formatTime(time)} <span>/ {formatTime(transport.durationOf(lead))}</span>
        {speed !== 0 && speed !== 1 && <b> {speed}×</b>}
      </p>
      <p class="keys">
        <kbd>J</kbd>
        <kbd>K</kbd>
        <kbd>L</kbd> shuttle <kbd>←</kbd>
        <kbd>→</kbd> frame <kbd>↑</kbd>
        <kbd>↓</kbd> history
      </p>
      {children}
    </div>
  );
}
