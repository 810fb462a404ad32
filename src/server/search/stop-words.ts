/** English words that say nothing of a topic. Other languages' common words rank low by rarity. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about also am an and any are as at be because been being both but by can could d did do does
  doing for from had has have having he hello her here hers hey hi him his how i if in into is it
  its just kindly let like ll m may me might must my myself need of or our ours please re s shall
  she should so some such t than thank thanks that the their theirs them then there these they
  this those to us ve very want was we were what when where which while who whom why will with
  would you your yours`.split(/\s+/),
);
