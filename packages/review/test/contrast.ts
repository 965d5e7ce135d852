/** Runs in the page: each visible text whose contrast with what its ancestors paint is below 4.5. */
export function faintTexts() {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  function luminance(layers) {
    for (const [colour, opacity] of layers) {
      Object.assign(canvas, { fillStyle: colour, globalAlpha: opacity });
      canvas.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }
  const stylesDownTo = (element) =>
    element ? [...stylesDownTo(element.parentElement), getComputedStyle(element)] : [];
  const hasText = ({ childNodes }) =>
    [...childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const isRead = (element) =>
    element.checkVisibility({ visibilityProperty: true }) && !element.closest(':disabled, [aria-disabled=true]');
  return [...document.querySelectorAll('body *')]
    .filter((each) => hasText(each) && isRead(each))
    .flatMap((element) => {
      const styles = stylesDownTo(element);
      const behind = styles.map(({ backgroundColor }) => [backgroundColor, 1]);
      const opacity = styles.reduce((product, style) => product * style.opacity, 1);
      const [dark, light] = [luminance(behind), luminance([...behind, [styles.at(-1).color, opacity]])].sort(
        (a, b) => a - b,
      );
      const ratio = (light + 0.05) / (dark + 0.05);
      return ratio < 4.5 ? `${ratio.toFixed(2)} ${element.className}: ${element.textContent}` : [];
    });
}

/** Runs in the page: writes each colour of the theme on each surface, plain and tinted as cards and rows are. */
export function writeEveryColour() {
  for (const surface of ['paper', 'panel', 'raised', 'stage']) {
    const patch = document.body.appendChild(document.createElement('div'));
    patch.style.background = `var(--${surface})`;
    for (const colour of ['ink', 'faint', 'accent', 'removed', 'added', 'altered', 'moved']) {
      for (const tint of surface === 'stage' ? [0] : [0, 14]) {
        const sample = patch.appendChild(document.createElement('span'));
        sample.textContent = `${colour} on ${surface}, tinted ${tint}%`;
        sample.style.color = `var(--${colour})`;
        sample.style.background = `color-mix(in srgb, var(--${colour}) ${tint}%, transparent)`;
      }
    }
  }
}

/** Runs in the page: sets the theme, which Playwright cannot do in Firefox, and gives the colour behind the page. */
export function setTheme(theme) {
  document.documentElement.style.colorScheme = theme;
  return getComputedStyle(document.body).backgroundColor;
}
