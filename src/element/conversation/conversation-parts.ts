import { defineTag } from "../chat-part.js";
import { conversationEnglish } from "../languages/conversation-english.js";
import { addEnglish } from "../languages/translator.js";
import { Dock } from "./dock.js";
import { Transcript } from "./transcript.js";

addEnglish(conversationEnglish);
defineTag("pagehand-transcript", Transcript);
defineTag("pagehand-dock", Dock);
