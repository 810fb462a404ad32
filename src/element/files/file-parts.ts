import { defineTag } from "../chat-part.js";
import { english } from "../languages/english.js";
import { addEnglish } from "../languages/translator.js";
import { MoreBelow } from "../more-below.js";
import { DraftFiles } from "./draft-files.js";
import { SentFiles } from "./sent-files.js";

export { prepareDropHint } from "./drop-hint.js";

addEnglish(english);
defineTag("pagehand-draft-files", DraftFiles);
defineTag("pagehand-files", SentFiles);
defineTag("pagehand-more-below", MoreBelow);
