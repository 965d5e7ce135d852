import type { Box, Size } from './media.js';

/** The arguments of the steps that the renderer draws itself. Any edit may use them. */
export interface BuiltInSteps {
  crop: Box;
  /** To exactly this size, whatever that does to the shape. */
  scale: Size;
  /** Puts the frame at `x`, `y` on a larger one. `background` is `#rrggbbaa`. */
  pad: Box & { background: string };
  /** Scales the frame into `inner`, over a blurred copy of itself that covers the new size. */
  backdrop: Size & { inner: Box };
  rotate: { degrees: 90 | 180 | 270 };
  flip: { direction: 'horizontal' | 'vertical' };
  /** Holds only what is not neutral, and is applied in this order. */
  grade: {
    /** Stops of light. */
    exposure?: number;
    /** The colour of the light to imitate, in kelvin: 6500 is neutral and less is warmer. */
    temperature?: number;
    contrast?: number;
    /** Added, from -1 to 1. */
    brightness?: number;
    /** Above 1 lightens the mid-tones. */
    gamma?: number;
    saturation?: number;
    /** The SHA-256 of a `.cube` file. */
    lut?: string;
  };
}
