export { exposeToWebMcp } from "./expose-to-web-mcp.js";
