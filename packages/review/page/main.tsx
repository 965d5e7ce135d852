import { render } from 'preact';
import { App } from './app.js';

// A button that kept the focus after a click would take the space bar from the player.
addEventListener(
  'click',
  ({ detail, target }) => {
    if (detail > 0 && target instanceof Element) target.closest('button')?.blur();
  },
  { capture: true },
);

render(<App />, document.body);
