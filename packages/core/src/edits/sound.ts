import { CutlogError } from '../errors.js';
import type { Parent } from './parent.js';

export function needSound(type: string, parent: Parent): void {
  if (parent.facts.hasAudio) return;
  throw new CutlogError('UNSUPPORTED', `${type} needs sound, and this ${parent.kind} has none`, {
    hint: 'Add some with `mix`',
  });
}
