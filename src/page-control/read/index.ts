// What the rest of page control needs of the reading half.
export { offeredOptions } from "./fields.js";
export { childrenOf, isTag, isWithin, selfAndAncestors } from "./flat-tree.js";
export { isHidden } from "./hidden.js";
export { nameOf, textOf } from "./names.js";
export { agentRuleOf, isOffLimits, isOurs } from "./off-limits.js";
export { cleanText, cutText, quote } from "./page-text.js";
export { asOneReading } from "./per-reading.js";
export { describeLocation, readPage } from "./read-page.js";
export { refOf, resolveRef } from "./refs.js";
export { roleOf } from "./roles.js";
export { rowOf } from "./row-identity.js";
export { holdsSecret, isSecret } from "./secrets.js";
export { type Line, printLine, takeSnapshot } from "./snapshot.js";
export { isDisabled } from "./states.js";
