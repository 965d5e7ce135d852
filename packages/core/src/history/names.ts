import { z } from 'zod';

const NAME = 'a name of up to 300 letters, digits and . _ - /, other than "source"';

/** Branches and labels share one set of names. */
export const refName = z
  .string(NAME)
  .regex(/^[\p{L}\p{M}\p{N}._/-]{1,300}$/u, NAME)
  .refine((name) => name !== 'source', NAME);

/** Splits `main~2` into what it starts from and how many parents back it goes. A bare `~` is one. */
export function splitRef(ref: string): { base: string; back: number } {
  const [base = '', ...hops] = ref.split('~');
  if (!hops.every((hop) => /^\d*$/.test(hop))) return { base: ref, back: 0 };
  return { base, back: hops.reduce((total, hop) => total + (hop === '' ? 1 : Number(hop)), 0) };
}
