import { storedRef } from "./stored-ref.js";

/** Ingredients are in grams for one serving. */
export const recipes = [
  {
    id: "pasta",
    name: "Tomato pasta",
    picture: "🍝",
    minutes: 20,
    grams: { spaghetti: 100, tomatoes: 200, parmesan: 15 },
  },
  {
    id: "curry",
    name: "Chickpea curry",
    picture: "🍛",
    minutes: 35,
    grams: { chickpeas: 120, tomatoes: 100, rice: 75 },
  },
  {
    id: "salad",
    name: "Greek salad",
    picture: "🥗",
    minutes: 10,
    grams: { cucumber: 150, tomatoes: 150, feta: 60 },
  },
  {
    id: "stew",
    name: "Mushroom stew",
    picture: "🍲",
    minutes: 60,
    grams: { mushrooms: 200, potatoes: 200, carrots: 80 },
  },
];

export function findRecipe(id) {
  return recipes.find((recipe) => recipe.id === id);
}

export const servings = storedRef("servings", 2);
export const maxMinutes = storedRef("max-minutes", 60);

/** Grams by ingredient. */
export const shopping = storedRef("shopping", {});

export function shopFor(recipe, people) {
  const list = { ...shopping.value };
  for (const [name, grams] of Object.entries(recipe.grams))
    list[name] = (list[name] ?? 0) + grams * people;
  shopping.value = list;
  return list;
}
