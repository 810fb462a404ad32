import { defineTag } from "../chat-part.js";
import { DraftFiles } from "./draft-files.js";
import { SentFiles } from "./sent-files.js";

defineTag("pagehand-draft-files", DraftFiles);
defineTag("pagehand-files", SentFiles);
