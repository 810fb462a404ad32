import { backOff } from "../base/waiting.js";

/**
 * Repeats an `import()` until it works, so that what needs the code comes back with the connection.
 * All code that the element fetches on use goes through here. `onFailure` follows each failed try.
 */
export async function fetchCode<Code>(
  load: () => Promise<Code>,
  onFailure?: (error: unknown) => void,
): Promise<Code> {
  for (let failures = 0; ; failures++) {
    try {
      return await load();
    } catch (error) {
      if (failures === 0) console.error(error);
      onFailure?.(error);
      await backOff(failures, new AbortController().signal);
    }
  }
}

/** Gives a function that fetches the code at its first call, and at later ones has the same promise. */
export function fetchOnUse<Code>(load: () => Promise<Code>): () => Promise<Code> {
  let loading: Promise<Code> | undefined;
  return () => {
    loading ??= fetchCode(load);
    return loading;
  };
}
