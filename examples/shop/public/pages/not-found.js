import { connectAgent } from "../connect-agent.js";
import { searchProducts } from "../functions/storefront.js";
import { h } from "../ui/h.js";
import { showPage } from "../ui/page.js";

showPage(
  "Not found",
  h("h1", {}, "There is no such page"),
  h("p", { className: "lead" }, h("a", { href: "/" }, "See all products")),
);

// The agent may have come here by a wrong product id, so its turn must be able to go on.
const client = connectAgent({ functions: [searchProducts], suggestions: [] });
client.setContext("page", { data: "This page doesn't exist." });
