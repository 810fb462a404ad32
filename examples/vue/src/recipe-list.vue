<script setup>
import { useAgentPageState } from "pagehand/vue";
import { computed } from "vue";
import { maxMinutes, recipes } from "./kitchen.js";
import RecipeTile from "./recipe-tile.vue";

const shown = computed(() => recipes.filter(({ minutes }) => minutes <= maxMinutes.value));

useAgentPageState([
  {
    name: "maxMinutes",
    description: "The longest cooking time to show",
    schema: { type: "integer", minimum: 10, maximum: 60 },
    get: () => maxMinutes.value,
    set: (value) => (maxMinutes.value = value),
  },
]);
</script>

<template>
  <h1>What's for supper?</h1>
  <p class="muted">Pick a recipe, or ask the assistant.</p>
  <label>
    <input v-model.number="maxMinutes" type="range" min="10" max="60" />
    Up to {{ maxMinutes }} minutes
  </label>
  <div class="recipes">
    <RecipeTile v-for="recipe in shown" :key="recipe.id" :recipe="recipe" />
  </div>
</template>
