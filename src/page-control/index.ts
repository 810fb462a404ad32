export { registerForms } from "./forms/register-forms.js";
export { type PageControlOptions, registerPageControl } from "./register-page-control.js";
