import { canonical } from '../json.js';
import { quote } from '../text.js';
import { Ratio } from '../time/ratio.js';
import type { Size } from '../timeline/media.js';
import type { Step } from '../timeline/ops.js';
import type { Output } from '../timeline/output.js';
import type { BuiltInSteps } from '../timeline/steps.js';

const SHAPES = [
  [1, 1],
  [9, 16],
  [16, 9],
  [4, 5],
  [4, 3],
  [3, 4],
  [3, 2],
  [2, 3],
] as const;

export const describeSize = ({ width, height }: Size) => `${width}x${height}`;

function describeShape(size: Size): string {
  const shape = SHAPES.find(([across, down]) => Math.abs(size.width / size.height / (across / down) - 1) < 0.008);
  return shape ? `${shape.join(':')} (${describeSize(size)})` : describeSize(size);
}

function describeGrade(grade: BuiltInSteps['grade']): string[] {
  const say = (name: Exclude<keyof typeof grade, 'lut'>, neutral: number, below: string, above: string) => {
    const value = grade[name];
    return value === undefined ? [] : [`${value < neutral ? below : above} (${name} ${value})`];
  };
  return [
    ...say('exposure', 0, 'darker', 'brighter'),
    ...say('temperature', 6500, 'warmer', 'cooler'),
    ...say('contrast', 1, 'flatter', 'higher in contrast'),
    ...say('brightness', 0, 'darker', 'brighter'),
    ...say('gamma', 1, 'darker in the mid-tones', 'lighter in the mid-tones'),
    ...(grade.saturation === 0 ? ['black and white'] : say('saturation', 1, 'less saturated', 'more saturated')),
    ...(grade.lut ? [`graded with LUT ${grade.lut.slice(0, 8)}`] : []),
  ];
}

const shortened = (text: string) => ([...text].length > 30 ? `${[...text].slice(0, 29).join('')}…` : text);

const STEP_WORDS: { [Type in keyof BuiltInSteps]: (args: BuiltInSteps[Type]) => string | string[] } = {
  crop: (box) => `cropped to ${describeShape(box)}`,
  scale: (size) => `resized to ${describeSize(size)}`,
  pad: (size) => `padded to ${describeShape(size)}`,
  backdrop: (size) => `fitted to ${describeSize(size)} over a blurred backdrop`,
  rotate: ({ degrees }) => `rotated ${degrees}°`,
  flip: ({ direction }) => `flipped ${direction}ly`,
  grade: describeGrade,
  fit: (size) => `fitted to ${describeSize(size)}`,
  overlay: ({ image }) => `overlaid with ${image?.name ?? 'a moving picture'}`,
  text: (args) => ('caption' in args ? 'captioned' : `titled ${quote(shortened(args.text))}`),
  blur: ({ x, y, ...size }) => `blurred (${describeSize(size)} at ${x},${y})`,
  sharpen: () => 'sharpened',
  fade: ({ direction }) => `faded ${direction}`,
  transition: ({ type }) => `joined by a ${type.replaceAll('-', ' ')}`,
  volume: (args) =>
    'mute' in args ? 'muted' : `${Math.abs(args.gainDb)} dB ${args.gainDb < 0 ? 'quieter' : 'louder'}`,
};

export function isBuiltInStep(type: string): type is keyof BuiltInSteps {
  return Object.hasOwn(STEP_WORDS, type);
}

/** Phrases that finish the sentence "it is …". */
export function describeStep({ type, args }: Step): string[] {
  return isBuiltInStep(type) ? [STEP_WORDS[type](args as never)].flat() : [`processed by ${type}`];
}

export const describeRate = (rate: Ratio) => `${Number(Ratio.toNumber(rate).toFixed(3))} fps`;

function settingsOf({ format, video, audio, image, maxBytes, keepMetadata }: Output): string[] {
  return [
    format,
    ...(video ? [video.codec, `CRF ${video.crf}`, `preset ${video.preset}`, describeRate(video.rate)] : []),
    ...(audio ? [`${audio.codec} sound`] : []),
    ...(image ? [`quality ${image.quality}`] : []),
    maxBytes === null ? 'no size limit' : `at most ${maxBytes} bytes`,
    keepMetadata ? 'metadata' : 'no metadata',
  ];
}

export function describeOutput(before: Output, after: Output): string[] {
  if (canonical(before) === canonical(after)) return [];
  const old = settingsOf(before);
  const changed = settingsOf(after).filter((setting) => !old.includes(setting));
  return [changed.length > 0 ? `encoded with ${changed.join(', ')}` : 'encoded with other settings'];
}
