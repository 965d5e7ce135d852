import { isObject, type Json } from '../json.js';

const URLS = /\b[a-z][a-z\d+.-]{1,20}:\/\/[^\s"'<>]+/gi;

/** Text with the query, fragment and credentials taken off each URL in it. */
export function withoutSecrets(text: string): string {
  return text.replace(URLS, (url) => url.replace(/[?#].*/s, '').replace(/\/\/[^/]*@/, '//'));
}

/** A value as it may be logged: its URLs bare, and of any `headers` only the names. */
export function scrubbed(value: unknown): Json {
  const clean = (name: string, inner: unknown) => {
    if (name.toLowerCase() === 'headers' && isObject(inner))
      return Object.keys(inner)
        .map((header) => header.toLowerCase())
        .sort();
    return typeof inner === 'string' ? withoutSecrets(inner) : inner;
  };
  return JSON.parse(JSON.stringify(value, clean) ?? 'null');
}
