// Fetched when a call first waits for a person and has something to fill in or choose from.
import { defineTag } from "../chat-part.js";
import { SchemaForm } from "./schema-form.js";

export { questionControls } from "./question-controls.js";

defineTag("pagehand-form", SchemaForm);
