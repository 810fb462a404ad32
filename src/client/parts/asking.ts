// Approvals and questions. A page fetches this when a person may first have to be asked.
export { StepQuestions } from "../calls/step-questions.js";
export { answerWith, stopAsking } from "../session/write-instead.js";
