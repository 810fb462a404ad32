// Taking calls back. A page fetches this with its first undo, or when it sees one running.
export { followUndo, undoCall } from "../undo/undo-call.js";
