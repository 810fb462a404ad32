import { Option } from "commander";
import { flag, wholeNumber } from "./flags.js";

export interface ConsoleFlags {
  port: number;
  database?: string;
  config?: string;
}

export function consoleFlags(): Option[] {
  return [
    flag("--database <file or url>", "a SQLite file or a postgres:// URL (default: pagehand.db)"),
    flag("--config <module>", "the server's options, for its database and its prices"),
    // Not from PAGEHAND_PORT, on which the server itself may be listening.
    new Option("--port <number>", "the port to listen on")
      .argParser(wholeNumber)
      .default(0, "any free one"),
  ];
}
