/** Adds an example value to a Zod schema, for the generated docs. */
export function withMeta<Schema extends { meta(data: Record<string, unknown>): unknown }>(
  schema: Schema,
  meta: { example?: unknown; [key: string]: unknown },
): Schema {
  // Zod 3 has no `meta`. Registration refuses its schemas with the way out.
  return (schema.meta?.(meta) ?? schema) as Schema;
}
