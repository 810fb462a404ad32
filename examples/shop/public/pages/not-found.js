import { connectAgent } from "../connect-agent.js";
import { searchProducts } from "../functions/storefront.js";
import { h } from "../ui/h.js";
import { showPage } from "../ui/page.js";

showPage(
  "Not found",
  h("h1", {}, "There is no such page"),
  h("p", { className: "lead" }, h("a", { href: "/" }, "See all products")),
);

connectAgent({ functions: [searchProducts] });
