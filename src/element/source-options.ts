/** What a page already has that can be made into functions. Each is an attribute of the element. */
export interface SourceOptions {
  /** Each `<form toolname>` is a function. */
  forms?: boolean;
  /** The agent can read the page, act on it and point at things. */
  pageControl?: boolean;
  /** The address of an OpenAPI document, each of whose operations is a function. */
  openapi?: string;
}
