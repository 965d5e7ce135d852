import { fromNothing } from '../cold.mjs';
import { tenCuts } from '../edit.mjs';
import { against } from '../peers.mjs';
import { speed } from '../report.mjs';

const PHONE = { seconds: 60, phone: true, gopSeconds: 1 };

async function* cutsOnly(footage, piece, atLeast) {
  const what = `cuts only, ${footage}, empty cache`;
  const first = await fromNothing(piece, tenCuts(piece, { keepsCodec: piece.codec !== 'h264' }));
  yield speed(what, piece, first.measured, atLeast);
  yield against('smartcut', what, piece, () => first);
}

export const phoneH264 = {
  name: 'phone-h264',
  about: 'ten cuts in upright H.264 with a 1 s GOP and dropped frames, beside ffmpeg and smartcut',
  run: ({ pieceOf }) => cutsOnly('upright phone H.264', pieceOf(PHONE), 8),
};

export const phoneHevc = {
  name: 'phone-hevc',
  about: "the same in HEVC with open GOPs and `videoCodec: 'source'`, beside x265 and smartcut",
  run: ({ pieceOf }) => cutsOnly('upright phone HEVC', pieceOf({ ...PHONE, codec: 'hevc' }), 4),
};

export const noGrade = {
  name: 'no-grade',
  about: 'ten cuts in unrotated H.264 with a 2 s GOP, beside ffmpeg and smartcut',
  run: ({ pieceOf }) => cutsOnly('unrotated H.264', pieceOf({ seconds: 120 }), 5),
};
