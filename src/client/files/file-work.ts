// All that a page does with files. It is fetched as one piece, when the first one turns up.
export { keepHeldFiles } from "./kept-files.js";
export { readFile, textOutcome } from "./read-file.js";
export { uploadDraft } from "./upload-draft.js";
export { uploadAtStop, uploadTurnFiles } from "./upload-turn-files.js";
export { discardFile } from "./uploads.js";
