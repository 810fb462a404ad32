import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { isObject } from "../../base/json.js";
import { toError } from "../../base/to-error.js";

/** YAML between lines of `---`, or TOML between lines of `+++`. */
const FRONT_MATTER = /^\s*(---|\+\+\+)[ \t]*\n((?:.*\n){0,500}?)\1[ \t]*(?:\n|$)/;
/** Tells front matter from a page that merely opens with a rule. */
const FIRST_FIELD = /^(?:\s*#.*\n)*\s*["']?[\w-]+["']?\s*[:=]/;

/** What a page says about itself, apart from its text. */
export interface PageFacts {
  title?: string;
  /** Its description, keywords and tags. They are searched, and not shown. */
  about?: string;
  /** Its whole address, or one from the site's root. */
  url?: string;
  /** Takes the place of the file's name in its address, or of its whole path if it starts with a slash. */
  slug?: string;
  isDraft?: boolean;
}

/** Throws for front matter that can't be parsed, since that may be what marks the page as a draft. */
export function splitFrontMatter(text: string): { facts: PageFacts; body: string } {
  const [whole, fence, source = ""] = FRONT_MATTER.exec(text) ?? [];
  if (!whole || !FIRST_FIELD.test(source)) return { facts: {}, body: text };
  const fields = parseFields(source, fence === "+++");
  const facts = {
    title: textOf(fields.title),
    about: [fields.description, fields.keywords, fields.tags].flat().map(textOf).join(" "),
    url: textOf(fields.url ?? fields.permalink),
    slug: textOf(fields.slug),
    isDraft:
      /^(true|yes)$/i.test(flagOf(fields.draft)) || /^(false|no)$/i.test(flagOf(fields.published)),
  };
  return { facts, body: text.slice(whole.length) };
}

function parseFields(source: string, isToml: boolean): Record<string, unknown> {
  try {
    const fields = isToml ? parseToml(source) : parseYaml(source, { logLevel: "error" });
    return isObject(fields) ? fields : {};
  } catch (error) {
    const [reason = ""] = toError(error).message.split("\n");
    throw new Error(`Its front matter is malformed: ${reason.replace(/:$/, "")}`);
  }
}

function flagOf(value: unknown): string {
  return typeof value === "boolean" || typeof value === "string" ? String(value) : "";
}

function textOf(value: unknown): string | undefined {
  const isText = typeof value === "string" || typeof value === "number";
  return (isText && String(value).trim()) || undefined;
}
