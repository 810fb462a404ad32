// The console's place is kept in the URL's fragment, as in `#/conversations?q=refund`, so the page
// works under any base path.

/** A parameter that is undefined or empty is left out. */
export type Query = Record<string, string | undefined>;

/** The parameters that hold from one view to the next. */
const SCOPE = ["range", "from", "to", "tenant"];

export class Address {
  /** The first segment, such as `conversations`. */
  readonly section: string;
  /** The second, such as a conversation's id. */
  readonly id: string | undefined;
  readonly query: Query;
  readonly path: string;

  constructor(fragment: string) {
    const [, path = "", search] = /^#?\/?([^?]*)\??(.*)$/s.exec(fragment) ?? [];
    const [section, id] = path.split("/");
    this.path = path;
    this.section = section || "overview";
    this.id = id ? decodeSegment(id) : undefined;
    this.query = Object.fromEntries(new URLSearchParams(search));
  }

  /** A link to this view, with some parameters changed. A change starts from the first page. */
  with(changes: Query): string {
    return `#/${this.path}${searchOf({ ...this.query, cursor: undefined, ...changes })}`;
  }

  /** A link to another view, for the same days and tenant. */
  to(segments: string[], query: Query = {}): string {
    const path = segments.map(encodeURIComponent).join("/");
    return `#/${path}${searchOf({ ...this.pick(SCOPE), ...query })}`;
  }

  pick(names: readonly string[]): Query {
    return Object.fromEntries(names.map((name) => [name, this.query[name]]));
  }
}

export function go(link: string): void {
  location.hash = link;
}

/** With its `?`, or empty. */
export function searchOf(query: Query): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value) search.set(name, value);
  return String(search) ? `?${search}` : "";
}

/** A segment with a broken escape names nothing, and the server will say so. */
function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
