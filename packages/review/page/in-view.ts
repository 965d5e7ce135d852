import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** Whether the element that is given the ref is in view. With `stays`, whether it ever was. */
export function useInView<Kind extends Element>({ stays = false } = {}) {
  const element = useRef<Kind>(null);
  const [inView, setInView] = useState(false);
  const settled = stays && inView;
  useLayoutEffect(() => {
    if (settled || !element.current) return;
    const observer = new IntersectionObserver((entries) => setInView(entries.at(-1)?.isIntersecting ?? false));
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [settled]);
  return { element, inView };
}
