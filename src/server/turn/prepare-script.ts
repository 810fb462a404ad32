export function prepareScript(source: string): { code: string } | { error: string } {
  return { code: source };
}
