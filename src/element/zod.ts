import { z } from "zod";

// Zod tries `new Function` unless told not to, which a CSP reports.
z.config({ jitless: true });

export { withMeta } from "../functions/with-meta.js";
export { z };
