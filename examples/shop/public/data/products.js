import { seededRandom } from "./seeded-random.js";

// biome-ignore format: one row for each kind of product
const KINDS = [
  // kind, category, base price, models, description
  ["lamp", "Home", 34, ["Desk Lamp", "Bedside Lamp", "Reading Lamp"], "A warm, dimmable light on a weighted base."],
  ["headphones", "Audio", 59, ["Travel Headphones", "Wireless Headphones", "Studio Headphones"], "Soft over-ear cushions and thirty hours of music."],
  ["mug", "Kitchen", 9, ["Espresso Mug", "Stoneware Mug", "Camp Mug"], "A glazed cup for coffee or tea. Dishwasher safe."],
  ["backpack", "Outdoors", 44, ["City Backpack", "Canvas Backpack", "Trail Backpack"], "A rainproof bag with a padded laptop sleeve."],
  ["plant", "Home", 14, ["Windowsill Plant", "Office Plant", "Rubber Plant"], "Hard to kill, and comes in its own ceramic pot."],
  ["kettle", "Kitchen", 32, ["Stovetop Kettle", "Whistling Kettle", "Electric Kettle"], "Boils a litre for tea or coffee, and pours without a drip."],
  ["speaker", "Audio", 39, ["Pocket Speaker", "Portable Speaker", "Bookshelf Speaker"], "Room-filling music from a small wireless box."],
  ["notebook", "Office", 7, ["Lined Notebook", "Dotted Notebook", "Sketch Notebook"], "A journal of thick paper that lies flat when open."],
  ["clock", "Office", 22, ["Alarm Clock", "Mantel Clock", "Retro Clock"], "A silent sweep and a face that is easy to read."],
  ["bottle", "Outdoors", 13, ["Water Bottle", "Steel Bottle", "Insulated Bottle"], "A flask that keeps drinks cold all day."],
  ["candle", "Home", 10, ["Cedar Candle", "Fig Candle", "Amber Candle"], "Forty hours of gentle scent, in a jar worth keeping."],
  ["chair", "Office", 89, ["Dining Chair", "Studio Chair", "Lounge Chair"], "An upholstered seat on solid oak legs."],
];
const COLORS = ["clay", "navy", "mustard", "sage", "rose", "teal", "charcoal"];

const random = seededRandom(7);

/** Prices are in whole dollars. */
export const products = [0, 1, 2].flatMap((tier) =>
  KINDS.map(([kind, category, basePrice, models, description], index) => {
    const number = tier * KINDS.length + index;
    return {
      id: `p${number + 1}`,
      name: models[tier],
      kind,
      category,
      color: COLORS[number % COLORS.length],
      price: Math.round(basePrice * (1 + tier * 0.4)) + random(0, 2),
      rating: random(39, 49) / 10,
      description,
    };
  }),
);

export const categories = [...new Set(products.map(({ category }) => category))];

export function findProduct(id) {
  return products.find((product) => product.id === id);
}

/** The error is written for the model: it says what to do next. */
export function requireProduct(id) {
  const product = findProduct(id);
  if (!product) throw new Error(`No product has the id "${id}". Find it with searchProducts.`);
  return product;
}
