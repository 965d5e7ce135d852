import { z } from 'zod';
import { defineEdit } from '../define.js';
import { cropTo } from '../geometry.js';

export const trimBorder = defineEdit({
  type: 'trimBorder',
  description: "Crop away a plain border, such as a photo's backdrop or a video's black bars.",
  params: z.object({
    threshold: z
      .number()
      .min(0)
      .max(255)
      .optional()
      .describe("How far from the corner's colour is still border; by default 10 of 255"),
  }),
  kinds: ['video', 'image'],
  async resolve({ threshold = 10 }, parent) {
    const frame = parent.size;
    const found = await parent.once(async () => {
      const content = await parent.content(threshold);
      if (!content) parent.warn('The whole picture is plain, so nothing was trimmed');
      return content ?? { x: 0, y: 0, ...frame };
    });
    return cropTo(parent.box({ ...found, ...parent.frameSize(found) }), frame);
  },
});
