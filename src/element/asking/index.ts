// Fetched when a call first waits for a person.
import { defineTag } from "../chat-part.js";
import { english } from "../languages/english.js";
import { addEnglish } from "../languages/translator.js";
import { MoreBelow } from "../more-below.js";
import { SchemaForm } from "./schema-form.js";
import { WaitingCard } from "./waiting-card.js";

addEnglish(english);
defineTag("pagehand-form", SchemaForm);
defineTag("pagehand-more-below", MoreBelow);
defineTag("pagehand-waiting", WaitingCard);
