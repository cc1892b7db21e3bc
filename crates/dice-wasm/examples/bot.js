// A whole chat bot, less its connection: a user's message goes in, and Markdown to post comes out.
// Try `new Bot().reply("you", message)` with `!set str 3`, `!save sword d8+{str}` and `!roll sword to slash`.

import { DiceError, Roller } from "dice-toolkit/roller";

const LONGEST = 2000;
const MOST_SAVED = 100;

export class Bot {
  #roller;
  #users = new Map();

  constructor(seed) {
    // A doubtful roll is refused, since nobody likes to be told to roll again.
    const limits = { text: LONGEST, draws: 1000 };
    this.#roller = new Roller({ seed, secure: seed === undefined, strict: true, limits });
  }

  reply(user, message) {
    if (!this.#users.has(user)) this.#users.set(user, { variables: new Map(), macros: new Map() });
    const theirs = this.#users.get(user);
    const [command, rest] = firstWord(message);
    try {
      if (command === "!set") return save(theirs.variables, rest);
      if (command === "!save") return save(theirs.macros, rest);
      if (command === "!roll") return show(this.#roller.rollFront(rest, theirs), LONGEST);
      const found = this.#roller.rollInline(message, theirs).slice(0, 10);
      const fault = found.find(({ error }) => error)?.error.postable;
      return (
        fault ??
        (found.map(({ roll }) => show(roll, LONGEST / found.length - 1)).join("\n") || null)
      );
    } catch (error) {
      if (error instanceof DiceError) return error.postable;
      throw error;
    }
  }
}

function save(saved, words) {
  const [name, text] = firstWord(words);
  if (!text || (!saved.has(name) && saved.size >= MOST_SAVED)) {
    return `Give a name and a value. You may keep ${MOST_SAVED}.`;
  }
  saved.set(name, text);
  return "Saved.";
}

function show(roll, room) {
  return roll.format("markdown", { max_chars: room });
}

function firstWord(text) {
  return /^\s*(\S*)\s*(.*)$/s.exec(text).slice(1);
}
