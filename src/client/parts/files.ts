// All that a page does with files. It is fetched as one piece, when the first one turns up.
export { keepHeldFiles } from "../files/kept-files.js";
export { readFile, textOutcome } from "../files/read-file.js";
export { uploadDraft } from "../files/upload-draft.js";
export { uploadAtStop, uploadTurnFiles } from "../files/upload-turn-files.js";
export { discardFile } from "../files/uploads.js";
