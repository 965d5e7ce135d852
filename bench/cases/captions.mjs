import { tempPath } from '../../fixtures/index.mjs';
import { inProject } from '../cold.mjs';
import { timed } from '../timing.mjs';

const PACE = 0.36;
const TALK = 'Most people, I think, make the same mistake in the first week of a job. They never ask why.'.split(' ');

export const captions = {
  name: 'captions',
  about: 'rendering with each spoken word highlighted',
  async run({ pieceOf, pick }) {
    const piece = pieceOf({ seconds: pick(12, 60) });
    const source = await piece.source();
    const words = Array.from({ length: Math.floor(piece.seconds / PACE) }, (_, at) => ({
      // Numbered, so that no caption's picture serves twice.
      text: `${at % 4 === 0 ? at : ''}${TALK[at % TALK.length]}`,
      start: at * PACE,
      end: (at + 0.8) * PACE,
    }));
    const renderIn = (preset) =>
      inProject(tempPath(`${preset}.cutlog`), async (project) => {
        const main = project.branch('main');
        await main.import(source);
        await main.transcript({ words });
        await main.captions({ preset });
        return timed(() => project.render('main'));
      });
    const [plain, highlighted] = [await renderIn('subtitles'), await renderIn('bold')];
    return [
      {
        what: `highlighted captions, to plain subtitles, ${piece.name}`,
        value: highlighted / plain,
        unit: 'x',
        atMost: 1.5,
        measured: { plain, highlighted },
      },
    ];
  },
};
