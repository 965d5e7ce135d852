// A stand-in for live footage. Its detail, motion and grain are set so that x264 spends as many bits and as much time on it.

const WORLD = '2400x1400';
/** The camera's view. No piece has this size, so scaling makes its moves fall between pixels. */
const VIEW = '1600:900';
const GRAIN = 5;

/** One frame of random patches, with `across` of them from side to side. */
const patches = (across, colour) =>
  `color=gray:size=${across}x${2 * Math.round(across * 0.3)},trim=end_frame=1,format=yuv444p,` +
  `noise=c0s=100:c0f=u:c1s=${colour}:c1f=u:c2s=${colour}:c2f=u:all_seed=${across},scale=${WORLD},format=yuv420p`;

/** Each is a part of the world, which crosses the view on a path of its own. */
const OBJECTS = [
  { part: '420:520:100:100', x: '560+480*sin(t*0.9)', y: '260+90*sin(t*2.3)' },
  { part: '260:200:1500:900', x: '660+620*cos(t*1.3)', y: '420+260*sin(t*0.7)' },
];

/** A filter graph without end: a camera pans and shakes over edges and textures, while objects pass in front. */
export function scene({ width, height, rate }) {
  const camera = `crop=${VIEW}:x='400+380*sin(t*0.52)+4*sin(t*9)':y='250+200*sin(t*0.37)+3*sin(t*7)'`;
  return [
    `${patches(40, 60)},lutyuv=y='40+trunc((val-70)/20)*30'[shapes]`,
    `${patches(200, 30)}[texture]`,
    `${patches(800, 10)}[detail]`,
    '[texture][detail]blend=all_mode=average[fine]',
    `[shapes][fine]blend=all_mode=grainmerge,loop=-1:1,settb=1/${rate},setpts=N,fps=${rate},` +
      `split=${OBJECTS.length + 1}[world]${OBJECTS.map((_, at) => `[part${at}]`).join('')}`,
    `[world]${camera}[view0]`,
    ...OBJECTS.map(
      ({ part, x, y }, at) =>
        `[part${at}]crop=${part},negate,rotate='0.3*sin(t*1.7)':c=0x604838[object${at}];` +
        `[view${at}][object${at}]overlay=x='${x}':y='${y}'[view${at + 1}]`,
    ),
    `[view${OBJECTS.length}]scale=${width}:${height}:flags=bilinear,noise=c0s=${GRAIN}:c0f=t`,
  ].join(';');
}
