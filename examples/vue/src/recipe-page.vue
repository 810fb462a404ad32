<script setup>
import { useAgentContext, useAgentFunction, useAgentPageState } from "pagehand/vue";
import { computed } from "vue";
import { findRecipe, recipes, servings, shopFor } from "./kitchen.js";

const props = defineProps({ id: String });
const recipe = computed(() => findRecipe(props.id));
const SERVINGS = { type: "integer", minimum: 1, maximum: 12 };

useAgentPageState([
  {
    name: "servings",
    description: "How many people the recipe is scaled for",
    schema: SERVINGS,
    get: () => servings.value,
    set: (value) => (servings.value = value),
  },
]);

useAgentContext("open-recipe", {
  description: "The id of the recipe on screen",
  data: () => props.id,
});

// The call names its recipe and its servings, since the user may change either while the model thinks.
useAgentFunction({
  name: "shopForRecipe",
  description: "Puts the ingredients of a recipe on the shopping list.",
  parameters: {
    type: "object",
    properties: { id: { type: "string", enum: recipes.map(({ id }) => id) }, servings: SERVINGS },
    required: ["id", "servings"],
  },
  handler: ({ id, servings }) => shopFor(findRecipe(id), servings),
});
</script>

<template>
  <template v-if="recipe">
    <h1>{{ recipe.name }}</h1>
    <p class="muted">{{ recipe.minutes }} minutes</p>
    <label>
      <input v-model.number="servings" type="range" min="1" max="12" />
      Serves {{ servings }}
    </label>
    <ul class="list">
      <li v-for="(grams, name) in recipe.grams" :key="name">
        {{ name }} <span class="muted">{{ grams * servings }} g</span>
      </li>
    </ul>
    <button type="button" @click="shopFor(recipe, servings)">Add to the shopping list</button>
  </template>
  <h1 v-else>No such recipe</h1>
</template>
