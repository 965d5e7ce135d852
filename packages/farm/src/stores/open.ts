import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { addressOf, badAddress } from '../address.js';
import { bucketStore } from './bucket.js';
import { folderStore } from './folder.js';
import type { Store } from './store.js';

export async function openStore(text: string, patienceMs: number): Promise<Store> {
  if (text.startsWith('file:///')) return folderStore(fileURLToPath(text));
  // One letter before the colon is a drive.
  if (!/^[a-z][a-z\d+.-]+:/i.test(text)) return folderStore(resolve(text));
  const address = addressOf(text, ['s3:', 'http:', 'https:']);
  const store = address && (await bucketStore(address, patienceMs));
  if (store) return store;
  throw badAddress('farm.store', 'a folder, s3://BUCKET/PREFIX, or the URL of a bucket on another S3 server');
}
