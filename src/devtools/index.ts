export { type InspectorOptions, mountInspector } from "./mount-inspector.js";
