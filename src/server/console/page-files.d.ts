/**
 * The text of each file of the console's page, by name. `scripts/build-console.js` writes it. It is a
 * module, and not a folder to read, so that a bundled server such as Next.js's has it too.
 */
export declare const PAGE_FILES: Map<string, string>;
