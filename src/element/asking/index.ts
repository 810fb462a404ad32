// Fetched when a call first waits for a person and has something to fill in or choose from.
import "./schema-form.js";

export { questionControls } from "./question-controls.js";
