import {
  ALPHABETS,
  awkwardText,
  catalogOf,
  FIELD_VALUES,
  flat,
  LIMITS,
  objectOf,
  schemaOf,
  times,
  tree,
  VALUES,
  withNewKeys,
  words,
} from "../inputs.js";
import { fullStep, reads } from "../mock-model.js";
import type { User } from "../user.js";
import { type Case, refusedPage } from "./requests.js";

/** Uploads a catalog with the longest message, and has the model search it and read its docs. */
async function useCatalog(user: User, catalog: object, alphabet?: string[]): Promise<void> {
  const paths = ["/AGENT.md", "/functions/INDEX.md", "/functions/NAMES.md", "/functions/group0/"];
  await user.say({
    text: `invoices ${words(LIMITS.messageCharacters - 10, alphabet)}`,
    page: { catalog },
    replies: [
      fullStep("search_docs", () => ({ query: `invoices ${words(1_000, alphabet)}` })),
      fullStep("read_docs", (index) => ({ path: paths[index] ?? `group0.invoice${40 * index}` })),
    ],
  });
}

const inLanguage = (alphabet: string[]): object =>
  catalogOf(() => ({
    description: words(990, alphabet),
    parameters: schemaOf({ a: { description: words(490, alphabet) } }),
    returns: { description: words(430, alphabet) },
  }));

const withSchema = (schema: object): object => catalogOf(() => ({ parameters: schema }), 1);

export const CATALOGS: Record<string, Case> = {
  ...Object.fromEntries(
    Object.entries(ALPHABETS).map(([language, alphabet]): [string, Case] => [
      `Catalog of 4 MB in ${language}`,
      (user) => useCatalog(user, inLanguage(alphabet), alphabet),
    ]),
  ),
  "Catalog of the widest schemas": (user) =>
    useCatalog(user, withSchema(schemaOf(objectOf(4_800, () => ({}))))),
  "Catalog of the widest schemas, with no name twice": (user) =>
    useCatalog(
      user,
      catalogOf(() => ({ parameters: schemaOf(withNewKeys(4_400, {})) }), 1),
    ),
  "Catalog of the deepest schemas": (user) => useCatalog(user, withSchema(tree(10, 2))),
  "Catalog of the longest unions": (user) =>
    useCatalog(user, withSchema(schemaOf({ a: { anyOf: times(3_000, (n) => ({ const: n })) } }))),
  "Catalog of the longest lists of values and names": (user) => {
    const required = times(3_000, (n) => `k${n}`);
    return useCatalog(user, withSchema({ ...schemaOf({ k0: { enum: required } }), required }));
  },
  "Catalog of the widest schemas that changes": async (user) => {
    const catalog = catalogOf(() => ({ parameters: schemaOf(withNewKeys(4_400, {})) }), 1);
    await user.say({ page: { catalogKey: "wide", catalog } });
    const catalogChange = { base: "wide", functions: [[0, 50], flat(0)] };
    await user.say({ page: { catalogKey: "changed", catalogChange } });
  },
  "Catalog of one 4 MB scenario": (user) => {
    const scenarios = [{ file: "a.md", content: words(4_000_000) }];
    const replies = [fullStep("read_docs", (page) => ({ path: `/scenarios/a.md?page=${page}` }))];
    return user.say({ page: { catalog: { functions: [], scenarios } }, replies });
  },
  "Catalog of awkward descriptions": (user) =>
    useCatalog(
      user,
      catalogOf(() => ({ description: awkwardText(1_950) }), LIMITS.catalogFunctions),
    ),
  "Catalog of 2,000 awkward scenarios": (user) => {
    const scenario = (n: number): object => ({
      file: `${n}.md`,
      description: awkwardText(2_000),
      content: "a",
    });
    const catalog = { functions: [], scenarios: times(LIMITS.catalogFunctions, scenario) };
    const replies = [fullStep("read_docs", () => ({ path: "/scenarios/INDEX.md" }))];
    return user.say({ page: { catalog }, replies });
  },
  "Catalog of the largest examples": (user) => {
    const make = (): object => ({ examples: { "": withNewKeys(FIELD_VALUES) } });
    return useCatalog(user, catalogOf(make, 1));
  },
  "Catalog of one 4 MB example, refused": (user) => {
    const examples = { "": objectOf(300_000, () => 1) };
    return refusedPage(user, { catalog: { functions: [{ ...flat(0), examples }] } });
  },
  "Catalog of 50 wide functions with no group, refused": (user) => {
    const functions = times(50, (n) => flat(n, schemaOf(withNewKeys(4_400, {}))));
    return refusedPage(user, { catalog: { functions } }, 400);
  },
  "Catalog of 250,000 functions, refused": (user) =>
    refusedPage(user, { catalog: { functions: times(VALUES / 2, () => ({ name: "f" })) } }),
  "Catalog that changes in mid-turn": async (user) => {
    const turn = await user.say({ replies: [reads(1)] });
    const page = { catalogKey: "large", catalog: inLanguage(ALPHABETS.English) };
    await user.answer(turn, () => ({}), { page });
    const catalogChange = { base: "large", functions: [[0, 1_900], flat(0)] };
    await user.say({ page: { catalogKey: "changed", catalogChange } });
  },
};
