const CLAIM = "pagehand:claim";

interface Holder {
  /** Whether the holder's element is still in the page. */
  isPresent(): boolean;
  /** Another element has been given the key. */
  onLost(): void;
}

/**
 * Gives out the first key that no element in the page holds. A holder that has left the page keeps
 * its key until a newcomer asks for it. The asking is done with an event, so that it also works
 * between two copies of Pagehand.
 */
export function claimKey(holder: Holder): string {
  let key = "";
  const isFree = (): boolean =>
    document.dispatchEvent(new CustomEvent(CLAIM, { detail: key, cancelable: true }));
  for (let index = 1; !isFree(); index++) key = `element-${index}`;

  document.addEventListener(CLAIM, function answer(event) {
    if ((event as CustomEvent).detail !== key) return;
    if (holder.isPresent()) return event.preventDefault();
    document.removeEventListener(CLAIM, answer);
    holder.onLost();
  });
  return key;
}
