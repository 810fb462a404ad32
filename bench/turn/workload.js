// The turn that every server is measured on: ten functions, one call, then an answer of 200 deltas.
const SUBJECTS = [
  "orders",
  "invoices",
  "customers",
  "products",
  "shipments",
  "refunds",
  "reviews",
  "coupons",
  "suppliers",
  "tickets",
];

export const FUNCTIONS = SUBJECTS.map((subject) => ({
  name: `find_${subject}`,
  description: `Finds the ${subject} that match a search, newest first, with their ids and their state.`,
  parameters: {
    type: "object",
    properties: {
      query: { type: "string", description: `Words to look for in the ${subject}` },
      state: {
        type: "string",
        enum: ["open", "closed", "any"],
        description: "Which ones to include",
      },
      limit: { type: "integer", minimum: 1, maximum: 50, description: "How many to return" },
    },
    required: ["query"],
  },
}));

export const QUESTION = "Which of my orders are still open?";
export const CALL = { name: "find_orders", arguments: '{"query":"mine","state":"open"}' };
export const RESULT = {
  orders: [1, 2, 3].map((id) => ({ id: `order-${id}`, state: "open", total: id * 19.5 })),
};
export const DELTAS = Array.from({ length: 200 }, (_, index) => `word${index} `);
export const ANSWER = DELTAS.join("");

/** About 20 kB of JSON. */
export const LARGE_RESULT = {
  orders: Array.from({ length: 200 }, (_, index) => ({
    id: `order-${index}`,
    state: "open",
    total: index * 19.5,
    note: `Leave parcel ${index} with the neighbour, please.`,
  })),
};

/** The mock model makes as many calls as this asks for, one in each step. */
export const questionWithCalls = (calls) => `${QUESTION} Look ${calls} times.`;
