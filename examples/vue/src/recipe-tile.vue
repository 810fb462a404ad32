<script setup>
defineProps({ recipe: Object });
</script>

<template>
  <RouterLink class="recipe" :to="`/recipes/${recipe.id}`">
    <span class="picture" aria-hidden="true">{{ recipe.picture }}</span>
    <span>
      <strong>{{ recipe.name }}</strong>
      <small>{{ recipe.minutes }} minutes</small>
    </span>
  </RouterLink>
</template>
