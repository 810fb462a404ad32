/** JSON Schema asks for the `u` flag, which refuses everyday spellings such as `\_` and `[\w-.]`. */
export function compilePattern(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "u");
  } catch {
    return new RegExp(pattern);
  }
}
