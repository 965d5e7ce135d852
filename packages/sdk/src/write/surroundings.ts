import type { Surroundings } from '#core';
import type { CallContext } from '../calls/define.js';
import type { Intake } from './intake.js';

export function surroundingsOf(
  { session, options }: CallContext,
  intake: Intake,
  editAt: (ref: string) => string,
): Surroundings {
  const { hashOf, probe, text } = intake;
  return {
    editAt,
    shownAt: (id) => session.store.timelines.at(id),
    hashOf,
    probe,
    text,
    instruments: async () => (await session.renderer()).instruments({ signal: options.signal }),
  };
}
