/** What a tokenizer tends to make one token of. */
const PIECE = new RegExp(
  [
    /(.)\1\1/, // Part of a run of one character
    /[A-Z]?[a-z]{1,8}|[A-Z]{1,2}|\d{1,2}/, // A word or a part of one, or digits
    /\/[*/]|\*\/,?|\?:/, // The punctuation of signatures
    /\\?"[:,]\\?"|[{,]"|"[:,}]/, // The punctuation of JSON
    /[^ ]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gu",
);

/** What makes a piece cost more: letters that spell no word, a number's own space, rare symbols. */
const SURCHARGE = /(?!(.)\1)(?:[b-df-hj-np-tv-xz]{3}|[jqxz])| \d|[\ud800-\udfff]/gi;

/**
 * A slightly high guess at a model's token count, with no tokenizer loaded. Ids and generated names
 * cost three times as much per byte as prose does, so a count of bytes can't serve both.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  // Each `test` goes on from the last match, and the one that fails starts the pattern afresh.
  while (PIECE.test(text)) tokens++;
  while (SURCHARGE.test(text)) tokens++;
  return tokens;
}
