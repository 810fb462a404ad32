/** The fixed limits on declarations, in characters unless the name says otherwise. */
export const DECLARATION_LIMITS = {
  description: 1_000,
  navigationDescription: 20_000,
  schemaText: 500,
  schema: 50_000,
  schemaLevels: 10,
  flatFunctions: 30,
  flatTotal: 100_000,
} as const;

/** The function that lists an app's pages in its description, and so may have a long one. */
export const NAVIGATION_FUNCTION = "navigateToPage";

/** How deep a call's arguments or its result may nest. */
export const VALUE_LEVELS = 64;

/** A longer timer overflows, and fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const DEFAULT_HANDLER_MS = 120_000;
export const DEFAULT_RESULT_BYTES = 50_000;

/** How large a result may be if the model is sent something else in its place. */
export const WHOLE_RESULT_BYTES = 1_000_000;
