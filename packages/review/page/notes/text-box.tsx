import type { Ref } from 'preact';

interface Props {
  box: Ref<HTMLTextAreaElement>;
  label: string;
  placeholder: string;
  text: string;
  onText(text: string): void;
  onEscape(): void;
  onFocus?(): void;
}

/** Enter sends its form, and with Shift starts a line. */
export function TextBox({ box, label, placeholder, text, onText, onEscape, onFocus }: Props) {
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) => {
    // An input method uses both keys to settle a word.
    if (event.isComposing) return;
    if (event.key === 'Escape') onEscape();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  };
  return (
    <textarea
      ref={box}
      rows={2}
      dir="auto"
      aria-label={label}
      value={text}
      onInput={({ currentTarget }) => onText(currentTarget.value)}
      {...{ placeholder, onKeyDown, onFocus }}
    />
  );
}
