/** Sets data apart from the user's words. Nothing inside can close its block or open another. */
export function block(tag: "page" | "summary" | "files", lines: string[]): string {
  const text = lines.join("\n").replace(/<(?=[\s/]*(?:page|summary|files)\b)/gi, "\\u003c");
  return `<${tag}>\n${text}\n</${tag}>`;
}
