import { useLayoutEffect, useState } from 'preact/hooks';

/** Each has a grid in workspace.css. */
export type Size = 'wide' | 'medium' | 'low' | 'narrow';

function sizeOfWindow(): Size {
  if (innerWidth > 1100 && innerHeight >= 640) return 'wide';
  if (innerWidth > 760 && innerHeight >= 580) return 'medium';
  return innerWidth >= 600 && innerHeight < 580 ? 'low' : 'narrow';
}

export function useSize(): Size {
  const [size, setSize] = useState(sizeOfWindow);
  useLayoutEffect(() => {
    const measure = () => setSize(sizeOfWindow());
    addEventListener('resize', measure);
    return () => removeEventListener('resize', measure);
  }, []);
  return size;
}
