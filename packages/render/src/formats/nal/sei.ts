import { escaped, unescaped } from './units.js';

/**
 * The SEI messages that tell how to decode or show a picture: buffering period, picture timing, pan and scan, recovery
 * point, film grain, frame packing, orientation, mastering display, light level, alternative transfer and ambient light.
 * Any other may hold a place or a serial number, as user data from camcorders and drones does.
 */
const ALLOWED = new Set([0, 1, 2, 6, 19, 45, 47, 137, 144, 147, 148]);
const UNREGISTERED = 5;
const UUID_BYTES = 16;
const STOP = '\x80';
/** Decoders read x264's build from its user data, to copy its old bugs. From this one on, none affects 4:2:0 or 4:2:2. */
const FIRST_SOUND_X264 = 44;

interface Message {
  type: number;
  /** With its type and size, as Latin-1. */
  whole: string;
  payload: string;
}

/** A message that runs past the end is left out. */
function messagesIn(body: Buffer): Message[] {
  const text = unescaped(body).toString('latin1');
  const messages: Message[] = [];
  let at = 0;
  const number = () => {
    let value = 0;
    for (; text.charCodeAt(at) === 0xff; at++) value += 0xff;
    return value + text.charCodeAt(at++);
  };
  while (at + 2 < text.length) {
    const [start, type, size] = [at, number(), number()];
    at += size;
    if (at <= text.length) messages.push({ type, whole: text.slice(start, at), payload: text.slice(at - size, at) });
  }
  return messages;
}

function namesOldX264({ type, payload }: Message): boolean {
  const build = type === UNREGISTERED && /^x264 - core ([1-9]\d*)/.exec(payload.slice(UUID_BYTES))?.[1];
  return Boolean(build) && Number(build) < FIRST_SOUND_X264;
}

/** An SEI unit with only the allowed messages, if it has any, and whether the pictures decode rightly without the rest. */
export function filterSei(unit: Buffer, headerBytes: number): { allowed: Buffer | undefined; needsUserData: boolean } {
  const messages = messagesIn(unit.subarray(headerBytes));
  const kept = messages.flatMap(({ type, whole }) => (ALLOWED.has(type) ? whole : [])).join('');
  return {
    allowed: kept
      ? Buffer.concat([unit.subarray(0, headerBytes), escaped(Buffer.from(kept + STOP, 'latin1'))])
      : undefined,
    needsUserData: messages.some(namesOldX264),
  };
}
