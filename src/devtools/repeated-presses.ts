/**
 * Makes a double click or a held Enter count once. The first press often changes the panel, so a
 * second one would run a function again, or answer an approval that nobody has read.
 */
export function ignoreRepeatedPresses(root: ShadowRoot): void {
  root.addEventListener(
    "click",
    (event) => {
      const isRepeat = (event as MouseEvent).detail > 1;
      if (!isRepeat || !(event.target as Element).closest(".button")) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
  root.addEventListener("keydown", (event) => {
    const { key, repeat, target } = event as KeyboardEvent;
    if (key === "Enter" && repeat && !(target instanceof HTMLTextAreaElement))
      event.preventDefault();
  });
}
