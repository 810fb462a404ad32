<script setup>
import {
  AgentChat,
  useAgentClient,
  useAgentContext,
  useAgentFunction,
  useAgentNavigation,
} from "pagehand/vue";
import { h, onUnmounted } from "vue";
import { useRouter } from "vue-router";
import { findRecipe, recipes, shopping } from "./kitchen.js";
import RecipeTile from "./recipe-tile.vue";

useAgentContext("kitchen", {
  description: "The recipes, and the shopping list in grams",
  data: { recipes, shopping },
});

useAgentNavigation(useRouter().push, [
  { name: "recipes", path: "/", description: "All recipes, with a filter by cooking time" },
  { name: "recipe", path: "/recipes/:id", description: "One recipe, to scale it and shop for it" },
  {
    name: "shopping",
    path: "/shopping",
    description: "The shopping list, where it can be emptied",
  },
]);

useAgentFunction({
  name: "suggestRecipe",
  description: "Shows a recipe in the chat, as a tile that the user can open.",
  parameters: {
    type: "object",
    properties: { id: { type: "string", enum: recipes.map(({ id }) => id) } },
    required: ["id"],
  },
  readOnly: true,
  handler: ({ id }) => findRecipe(id),
  render: ({ status, result }) => (status === "success" ? h(RecipeTile, { recipe: result }) : null),
});

const client = useAgentClient();
if (import.meta.env.DEV) {
  const mounted = import("pagehand/devtools").then(({ mountInspector }) =>
    mountInspector(client, { open: false }),
  );
  onUnmounted(async () => (await mounted)());
}
</script>

<template>
  <header>
    <RouterLink class="brand" to="/">Supper</RouterLink>
    <RouterLink to="/">Recipes</RouterLink>
    <RouterLink to="/shopping">Shopping list ({{ Object.keys(shopping).length }})</RouterLink>
  </header>
  <main><RouterView /></main>
  <AgentChat
    app-label="Supper"
    :suggestions="['Suggest something quick', 'Shop for curry for six']"
  />
</template>
