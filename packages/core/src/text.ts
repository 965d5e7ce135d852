/** A value as it appears in a message: quoted, on one line, and short. */
export function quote(value: unknown): string {
  if (value === undefined) return 'nothing';
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  let text: string;
  try {
    text = JSON.stringify(value) ?? `a ${typeof value}`;
  } catch {
    text = 'an object that is not JSON';
  }
  return text.length > 300 ? `${text.slice(0, 300)}…` : text;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function listed(phrases: readonly string[]): string {
  if (phrases.length <= 2) return phrases.join(' and ');
  return `${phrases.slice(0, -1).join(', ')}, and ${phrases.at(-1)}`;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

/** The known name that was most likely meant, if any is close. */
export function nearestName(given: string, names: Iterable<string>): string | undefined {
  const typed = given.toLowerCase().slice(0, 64);
  let best: string | undefined;
  let bestDistance = Math.max(2, typed.length / 3) + 0.5;
  for (const name of names) {
    const known = name.toLowerCase();
    const abbreviates = typed.length > 0 && known.length > 1 && (known.startsWith(typed) || typed.startsWith(known));
    const distance = Math.min(editDistance(typed, known), abbreviates ? 2 : Infinity);
    if (distance < bestDistance) [best, bestDistance] = [name, distance];
  }
  return best;
}

/** The end of a message about an unknown name. */
export function didYouMean(given: string, names: Iterable<string>): string {
  const meant = nearestName(given, names);
  return meant === undefined ? '' : `; did you mean ${quote(meant)}?`;
}

/** As in git, `*` also matches a slash. Going back only to the last star keeps any pattern cheap. */
export function matchesGlob(glob: string, text: string): boolean {
  const [wanted, given] = [[...glob], [...text]];
  let [place, star, resume] = [0, -1, 0];
  for (let at = 0; at < given.length; ) {
    if (wanted[place] === '*') [star, resume] = [++place, at];
    else if (wanted[place] === '?' || wanted[place] === given[at]) [place, at] = [place + 1, at + 1];
    else if (star < 0) return false;
    else [place, at] = [star, ++resume];
  }
  return wanted.slice(place).every((sign) => sign === '*');
}
