import type { Edit, EditCatalogue } from '#core';

/** The built-in edits and the user's. Loading them is a large part of a start, which history calls do without. */
export async function loadEdits(userEdits?: readonly Edit[]): Promise<EditCatalogue> {
  return new (await import('./edit-catalogue.js')).EditCatalogue(userEdits);
}
