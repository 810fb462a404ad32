/**
 * A fast hash that tells one user's texts apart. It doesn't resist forgery, and so may only be used
 * for what is scoped to that user. `crypto.subtle` would be missing on plain-HTTP pages.
 */
export function fingerprint(text: string): string {
  return [0x01000193, 0x5bd1e995, 0x27d4eb2f]
    .map((multiplier) => {
      let hash = text.length;
      for (let index = 0; index < text.length; index++) {
        hash = Math.imul(hash ^ text.charCodeAt(index), multiplier);
        hash ^= hash >>> 15;
      }
      return (hash >>> 0).toString(36);
    })
    .join("-");
}
