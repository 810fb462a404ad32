/** The key that the plan gave a call. A turn reads the page and clicks on it once at most. */
export function keyOf({ functionName, arguments: args }) {
  if (functionName === "readPage") return `${window.scene}.read`;
  if (functionName === "actOnPage") return `${window.scene}.click`;
  if (functionName === "script") return /^\/\/ (.*)/.exec(args.code)[1];
  return args.key ?? args.body?.key ?? args.question;
}
