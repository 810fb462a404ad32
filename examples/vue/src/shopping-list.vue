<script setup>
import { useAgentFunction } from "pagehand/vue";
import { computed } from "vue";
import { shopping } from "./kitchen.js";

const count = computed(() => Object.keys(shopping.value).length);

function empty() {
  shopping.value = {};
}

useAgentFunction({
  name: "emptyShoppingList",
  description: "Removes every ingredient from the shopping list.",
  confirm: () => `Remove all ${count.value} ingredients?`,
  handler: empty,
});
</script>

<template>
  <h1>Shopping list</h1>
  <p class="muted">{{ count }} ingredients</p>
  <ul class="list">
    <li v-for="(grams, name) in shopping" :key="name">
      {{ name }} <span class="muted">{{ grams }} g</span>
    </li>
  </ul>
  <button v-if="count" type="button" @click="empty">Empty the list</button>
</template>
