/** What the handler of this call returns. Some results are long, since the server stores those apart. */
export function resultOf(key: string) {
  return /[05]$/.test(key) ? { key, details: "many words ".repeat(250) } : { key };
}
