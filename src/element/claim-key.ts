const CLAIM = "pagehand:claim";

/**
 * Gives an element the first key that no other element in the page holds, to name its stored state.
 * One that has left the page keeps its key until a newcomer asks for it, and then `onLost` runs.
 */
export function claimKey(element: Element, onLost: () => void): string {
  let key = "";
  const ask = (): boolean =>
    document.dispatchEvent(new CustomEvent(CLAIM, { detail: key, cancelable: true }));
  for (let index = 1; !ask(); index++) key = `element-${index}`;

  document.addEventListener(CLAIM, function answer(event) {
    if ((event as CustomEvent).detail !== key) return;
    if (element.isConnected) return event.preventDefault();
    document.removeEventListener(CLAIM, answer);
    onLost();
  });
  return key;
}
