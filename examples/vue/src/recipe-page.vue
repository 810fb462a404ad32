<script setup>
import { useAgentFunction, useAgentPageState } from "pagehand/vue";
import { computed, ref } from "vue";
import { findRecipe, shopFor } from "./kitchen.js";

const props = defineProps({ id: String });
const recipe = computed(() => findRecipe(props.id));
const servings = ref(2);

useAgentPageState([
  {
    name: "servings",
    description: "How many people the recipe is scaled for",
    schema: { type: "integer", minimum: 1, maximum: 12 },
    get: () => servings.value,
    set: (value) => (servings.value = value),
  },
]);

useAgentFunction(
  () =>
    recipe.value && {
      name: "shopForRecipe",
      description: `Puts the ingredients of ${recipe.value.name} on the shopping list, as scaled.`,
      handler: () => shopFor(recipe.value, servings.value),
    },
);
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
