// What the rest of page control needs of the reading half.
export { childrenOf, isTag, isWithin, parentOf, selfAndAncestors } from "./flat-tree.js";
export { isHidden } from "./hidden.js";
export { nameOf, textOf } from "./names.js";
export { type AgentRule, agentRuleOf, isOffLimits, isOurs } from "./off-limits.js";
export { cleanText, cutText, quote } from "./page-text.js";
export { describeLocation, type ReadPageArguments, readPage } from "./read-page.js";
export { refOf, resolveRef } from "./refs.js";
export { roleOf } from "./roles.js";
export { rowOf } from "./row-identity.js";
export { isSecret, watchPasswordFields } from "./secrets.js";
export { type Line, printLine, takeSnapshot } from "./snapshot.js";
export { isDisabled } from "./states.js";
