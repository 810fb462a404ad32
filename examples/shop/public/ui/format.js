export function dollars(amount) {
  return `$${amount.toLocaleString("en-US")}`;
}

export function day(date) {
  return new Date(date).toLocaleDateString("en-US", { month: "short", day: "numeric" });
}

export function listItems(items) {
  return items
    .map(({ name, quantity }) => (quantity > 1 ? `${quantity} × ${name}` : name))
    .join(", ");
}
