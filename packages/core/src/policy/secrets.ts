import { isObject, type Json } from '../json.js';

const URLS = /\b[a-z][a-z\d+.-]{1,20}:\/\/[^\s"<>]+/gi;
const HOLDS_URL = /(^|[._-])(url|uri)$|Url$|URL$/;
const HOLDS_HEADERS = /(^|\.)headers($|[.[])/i;
const HOLDS_FARM = /\.farm(\.redis|\.store)?$/;
/** Anything shorter is more likely a word of the text than a secret. */
const SHORTEST_SECRET = 8;

/** A URL, well formed or not, without its query, fragment and credentials. */
const bareUrl = (url: string) => url.replace(/[?#].*/s, '').replace(/^([^/]*\/\/)?[^/]*@/, '$1');

/** Text with each URL in it made bare, and any `known` secret taken out. */
export function withoutSecrets(text: string, known: readonly string[] = []): string {
  return known.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text.replace(URLS, bareUrl));
}

/** Whether a message must not repeat what a field was given. */
export const isSecretField = (field: string) => [HOLDS_URL, HOLDS_HEADERS, HOLDS_FARM].some((kind) => kind.test(field));

/** The values of the headers and query strings in some params, longest first, to be known if they are echoed. */
export function secretsIn(params: unknown): string[] {
  const search = (value: unknown, field: string): string[] => {
    if (typeof value === 'object' && value !== null)
      return Object.entries(value).flatMap(([name, inner]) => search(inner, `${field}.${name}`));
    if (typeof value !== 'string') return [];
    if (HOLDS_HEADERS.test(field)) return [value, value.slice(value.lastIndexOf(' ') + 1)];
    return (value.match(URLS) ?? []).flatMap((url) => url.match(/(?<=[?&#][^=&]{0,99}=)[^&#]+/g) ?? []);
  };
  return search(params, '')
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
}

/** A value as it may be logged: its URLs bare, and of any `headers` only the names. */
export function scrubbed(value: unknown, known: readonly string[] = []): Json {
  const clean = (name: string, inner: unknown) => {
    if (HOLDS_HEADERS.test(name)) return headerNames(inner);
    if (typeof inner !== 'string') return inner;
    return withoutSecrets(HOLDS_URL.test(name) ? bareUrl(inner) : inner, known);
  };
  return JSON.parse(JSON.stringify(value, clean) ?? 'null');
}

/** Headers come as an object, as pairs, or as lines. */
function headerNames(headers: unknown): string[] | undefined {
  if (headers === undefined) return undefined;
  const named = isObject(headers) ? Object.keys(headers) : [headers].flat();
  const nameOf = (header: unknown) => (isObject(header) ? header.name : [header].flat()[0]);
  return named.map((header) => String(nameOf(header)).replace(/:.*/s, '').toLowerCase()).sort();
}
