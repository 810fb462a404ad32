// The most that one request can make the server do, by kind. Each case has a user of its own.

import { BODIES } from "./cases/bodies.js";
import { CATALOGS } from "./cases/catalogs.js";
import { CONVERSATIONS } from "./cases/conversations.js";
import { FILES } from "./cases/files.js";
import { LONG_TEXTS } from "./cases/long-texts.js";
import { REPLIES } from "./cases/replies.js";
import { RESULTS } from "./cases/results.js";

export const CASES = {
  ...CATALOGS,
  ...RESULTS,
  ...BODIES,
  ...LONG_TEXTS,
  ...FILES,
  ...REPLIES,
  ...CONVERSATIONS,
};
