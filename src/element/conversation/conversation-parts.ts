import { defineTag } from "../chat-part.js";
import { Dock } from "./dock.js";
import { Transcript } from "./transcript.js";

defineTag("pagehand-transcript", Transcript);
defineTag("pagehand-dock", Dock);
