"""A whole chat bot, less its connection: a user's message goes in, and Markdown to post comes out.

Try it with `python bot.py`, and type `!set str 3`, `!save sword d8+{str}` and `!roll sword to slash`.
"""

import sys
from collections import defaultdict

import dice_toolkit as dice

LONGEST = 2000
MOST_SAVED = 100


class Bot:
    def __init__(self, seed: int | None = None) -> None:
        # A doubtful roll is refused, since nobody likes to be told to roll again.
        limits = dice.Limits(text=LONGEST, draws=1000, work=1e8, memory=64 << 20)
        self.roller = dice.Roller(seed=seed, secure=seed is None, strict=True, limits=limits)
        self.sheets: dict[str, dict[str, str]] = defaultdict(dict)
        self.macros: dict[str, dict[str, str]] = defaultdict(dict)

    def reply(self, user: str, message: str) -> str | None:
        command, _, rest = message.strip().partition(" ")
        sheet, macros = self.sheets[user], self.macros[user]
        try:
            if command in ("!set", "!save"):
                return save(sheet if command == "!set" else macros, rest)
            if command == "!roll":
                return show(self.roller.roll_front(rest, variables=sheet, macros=macros), LONGEST)
            found = self.roller.roll_inline(message, variables=sheet, macros=macros)[:10]
        except dice.DiceError as error:
            return error.postable
        room = LONGEST // max(1, len(found)) - 1
        faults = [it.error.postable for it in found if it.error]
        lines = faults[:1] or [show(it.roll, room) for it in found if it.roll is not None]
        return "\n".join(lines) or None


def save(saved: dict[str, str], words: str) -> str:
    name, _, text = words.strip().partition(" ")
    if not text or (name not in saved and len(saved) >= MOST_SAVED):
        return f"Give a name and a value. You may keep {MOST_SAVED}."
    saved[name] = text
    return "Saved."


def show(roll: dice.Roll, room: int) -> str:
    return roll.styled(max_chars=room).format("markdown").rstrip()


if __name__ == "__main__":
    bot = Bot()
    for line in sys.stdin:
        print(bot.reply("you", line) or "")
