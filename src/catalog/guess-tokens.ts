/** About one token each: a short word, a capital or digit or two, a comment's marks, any other symbol. */
const PIECE = /[A-Z]?[a-z]{1,8}|[A-Z]{1,2}|\d{1,2}|\/[*/]|\*\/,?|\?:|[^ ]/gu;
/** What makes a piece cost more: letters that spell no word, a number's own space, rare symbols. */
const SURCHARGE = /[b-df-hj-np-tv-xz]{3}|[jqxz]| \d|[\ud800-\udfff]/gi;

/**
 * A slightly high guess at a token count. Generated names such as `v2_getPO` cost three times
 * as much per byte as prose does, so a count of bytes can't serve both.
 */
export function guessTokens(text: string): number {
  return (text.match(PIECE)?.length ?? 0) + (text.match(SURCHARGE)?.length ?? 0);
}
