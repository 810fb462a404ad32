/** Whole numbers from `min` to `max`, in the same order for the same seed (Park and Miller). */
export function seededRandom(seed) {
  let state = seed;
  return (min, max) => {
    state = (state * 48271) % 2147483647;
    return min + (state % (max - min + 1));
  };
}
