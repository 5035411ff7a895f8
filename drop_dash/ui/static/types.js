// What the server sends: the classes of the same names in report/question*.py and model/views.py.

/** @typedef {[text: string, roles: string[]]} Segment */
/** @typedef {{ letter: string, probability: number | null, is_chosen: boolean }} ShownOption */
/** @typedef {{ header: string[], rows: string[][], conclusion: string }} Working */
/** @typedef {{ text: Segment[], states: string, scored: string, differs: boolean }} Output */
/** @typedef {{ text: string, remark: string, score: string, outcome: string }} BriefAnswer */
/** @typedef {{ answer: BriefAnswer, voters: [position: number, name: string][] }} Votes */
/** @typedef {{ spans: string[], kind: string, is_dropped: boolean, count: number, best_for: number[] }} GoldLine */
/** @typedef {{ letter: string, text: string, is_gold: boolean, sides: (ShownOption | null)[] }} OptionLine */

/**
 * @typedef {object} Detail
 * @property {Segment[]} question
 * @property {Segment[]} passage
 * @property {string[] | null} prediction
 * @property {string | null} expression
 * @property {string[]} notes
 * @property {Working | null} working
 * @property {[title: string, text: string][]} folded
 */

/**
 * @typedef {object} Answer
 * @property {string} name
 * @property {Detail} detail
 * @property {string | null} outcome
 * @property {[label: string, value: string][]} scores
 * @property {string} head
 * @property {{ label: string, meaning: string, against: string } | null} cause
 * @property {Output | null} output
 * @property {boolean} is_stated
 * @property {string} stated_letter
 * @property {Votes[]} repeats
 * @property {string[]} remarks
 */

/**
 * @typedef {object} QuestionView
 * @property {string} key
 * @property {[label: string, value: string][]} facts
 * @property {Segment[]} question
 * @property {GoldLine[]} golds
 * @property {OptionLine[]} options
 * @property {Answer[]} answers
 * @property {Votes[]} votes
 * @property {string} remark
 */

/** @typedef {{ key: string, question: string, gold: string, answers: BriefAnswer[], remark: string }} Row */
/** @typedef {{ heading: string, summary: string }} PassageHeading */
/** @typedef {{ total: number, page: number, position: number | null, sort: string, rows: (Row | PassageHeading)[] }} Page */

/**
 * From ui/question_browser.py, on every rerun.
 * @typedef {object} Mount
 * @property {string} token of the list
 * @property {string} content changes when the questions fetched so far no longer hold
 * @property {number} answerLines in each row
 * @property {boolean} hasRemarks
 * @property {number} pageRows
 * @property {[key: string, label: string][]} sorts
 * @property {string | null} groupNoun
 */

export {};
