import { connectAgent } from "../connect-agent.js";
import { categories } from "../data/products.js";
import { SORTS, search } from "../data/search.js";
import { addToCart, getCart, openProduct, searchProducts } from "../functions/storefront.js";
import { h } from "../ui/h.js";
import { showPage } from "../ui/page.js";
import { productTile } from "../ui/product-tile.js";

const NO_SEARCH = { query: "", maxPrice: "", category: "all" };

const field = (label, control) => h("label", {}, label, control);
const select = (name, values) =>
  h(
    "select",
    { name },
    values.map((value) => new Option(value)),
  );
const form = h(
  "form",
  { className: "filters", role: "search", oninput: draw },
  field("Search", h("input", { name: "query", type: "search", placeholder: "Lamps, mugs, tea…" })),
  field(
    "Up to",
    h("input", { name: "maxPrice", type: "number", min: 1, step: "any", placeholder: "$" }),
  ),
  field("Category", select("category", ["all", ...categories])),
  field("Sort", select("sort", Object.keys(SORTS))),
);
const count = h("p", { className: "muted", role: "status" });
const grid = h("div", { className: "tiles" });

function filters() {
  return Object.fromEntries(new FormData(form));
}

function setFilters(patch) {
  for (const [name, value] of Object.entries(patch)) {
    const control = form.elements.namedItem(name);
    if (control) control.value = value;
  }
  draw();
}

function draw() {
  const { category, ...rest } = filters();
  const found = search({ ...rest, category: category === "all" ? undefined : category });
  count.textContent = found.length === 1 ? "1 product" : `${found.length || "No"} products`;
  grid.replaceChildren(...found.map(productTile));
}

showPage(
  "Products",
  h("h1", {}, "Good things for every day"),
  h("p", { className: "lead" }, "Browse as usual, or ask the assistant to do it for you."),
  form,
  count,
  grid,
);
draw();

const client = connectAgent({
  functions: [
    // The hook makes the page show what the agent is looking for.
    { ...searchProducts, hooks: { onStart: (wanted) => setFilters({ ...NO_SEARCH, ...wanted }) } },
    addToCart,
    getCart,
    openProduct,
  ],
  suggestions: ["Find headphones under $100", "Add the desk lamp to my cart", "What's in my cart?"],
});

client.registerPageStateFunction([
  {
    name: "category",
    description: "The category shown",
    schema: { type: "string", enum: ["all", ...categories] },
    get: () => filters().category,
    set: (category) => setFilters({ ...NO_SEARCH, category }),
  },
  {
    name: "sort",
    description: "The sort order",
    schema: { type: "string", enum: Object.keys(SORTS) },
    get: () => filters().sort,
    set: (sort) => setFilters({ sort }),
  },
  // With no `set`, the agent can only read it.
  {
    name: "query",
    description: "The search",
    schema: { type: "string" },
    get: () => filters().query,
  },
]);
