/** `script-thread.ts` with its parsers inside. scripts/build-script-thread.js writes it. */
export const threadSource: string;
