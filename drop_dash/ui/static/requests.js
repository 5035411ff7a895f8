// Asks the server for rows and questions, and keeps the latest questions.

/** @import { QuestionView } from "./types.js" */

const CACHED_QUESTIONS = 60;

/** The server understood the request, and says why it has no answer. */
export class Refusal extends Error {}

export class Requests {
  token = "";
  /** @type {Map<string, Promise<QuestionView>>} */
  questions = new Map();

  /** Empty parameters are left out. @param {Record<string, string>} parameters */
  async ask(parameters) {
    const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
    const response = await fetch(`drop-dash-questions?${query}`, { headers: { "x-listing": this.token } });
    if (!response.ok) throw new Error(response.status === 410 ? "This list is out of date" : "The server could not answer");
    const body = await response.json();
    if (body.error) throw new Refusal(body.error);
    return body;
  }

  /** @param {string} key @param {number | null} focus */
  question(key, focus) {
    const name = `${focus} ${key}`;
    const request = this.questions.get(name) ?? this.ask({ question: key, focus: String(focus ?? "") });
    request.catch(() => this.questions.delete(name));
    this.questions.set(name, request);
    if (this.questions.size > CACHED_QUESTIONS) this.questions.delete([...this.questions.keys()][0]);
    return request;
  }
}
