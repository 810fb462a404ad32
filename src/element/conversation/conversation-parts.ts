import { defineTag } from "../chat-part.js";
import { english } from "../languages/english.js";
import { addEnglish } from "../languages/translator.js";
import { Dock } from "./dock.js";
import { Transcript } from "./transcript.js";

addEnglish(english);
defineTag("pagehand-transcript", Transcript);
defineTag("pagehand-dock", Dock);
