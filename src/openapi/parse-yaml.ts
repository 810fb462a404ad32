// Fetched for a document in YAML. Importing `yaml` itself on use would keep all of it in a bundle.
import { parse } from "yaml";

export function parseYaml(source: string): unknown {
  return parse(source, { merge: true, maxAliasCount: 10_000 });
}
