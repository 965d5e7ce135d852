import { invalid } from '../params/parse.js';
import type { Edit } from './define.js';

export const USER_TYPE = /^[a-z][\w-]*(\.[a-z][\w-]*)+$/i;

/** The type of a user's edit or action has a dot in it, so that no later built-in collides with it. */
export function checkUserType(type: unknown, field: string): void {
  if (typeof type === 'string' && USER_TYPE.test(type)) return;
  throw invalid(field, 'a name with a dot in it, such as "acme.denoise"', type, 'Names without a dot are built in');
}

export function checkUserEdit(edit: Edit): void {
  checkUserType(edit?.type, 'defineEdit.type');
  if (typeof edit.description !== 'string') throw invalid('defineEdit.description', 'text', edit.description);
  if (edit.params?._zod?.def.type !== 'object') throw invalid('defineEdit.params', 'a zod object', typeof edit.params);
  if (typeof edit.resolve !== 'function') throw invalid('defineEdit.resolve', 'a function', edit.resolve);
}
