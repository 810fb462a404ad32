/** One running browser: the little that differs between the engines. `Tab` builds the rest on it. */
export interface Driver {
  /** Opens an empty tab in a window of its own, so that no tab is throttled as a hidden one. */
  openTab(): Promise<TabDriver>;
  close(): Promise<void>;
}

export interface TabDriver {
  /** Evaluates an expression in the page's own global scope, and awaits the string that it gives. */
  evaluate(expression: string): Promise<string>;
  /** Starts to load an address, as if it had been typed. */
  navigate(url: string): Promise<void>;
  click(x: number, y: number): Promise<void>;
  /** Presses each chord in turn. A chord is characters or key names, such as `["Shift", "Enter"]`. */
  press(chords: string[][]): Promise<void>;
  /** A PNG in base64. */
  screenshot(): Promise<string>;
  close(): Promise<void>;
}
