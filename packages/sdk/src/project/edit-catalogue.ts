// A module of its own, so that the built-in edits and their schemas can be loaded on use.
export { EditCatalogue } from '#core';
