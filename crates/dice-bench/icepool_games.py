"""The games of the `processes` and `cards` suites, as a user of icepool would write them.

Where icepool has several ways to ask a question, this takes the fastest that we found.
"""

# icepool is not installed where this file is linted, so its classes have no types.
# mypy: disable-error-code="import-not-found, misc"

from functools import cache
from math import inf

from icepool import (
    Deck,
    Die,
    MultisetEvaluator,
    Order,
    Pool,
    UnsupportedOrder,
    coin,
    d,
    from_cumulative,
)

TOLERANCE = 1e-12


def risk(armies: int) -> Die:
    """The attacker's armies less the defender's, once one side has none."""

    @cache
    def wins(attackers: int, defenders: int) -> Die:
        # Dice with no opponent are dropped first. Left to itself, `sort_pair` has one attacker
        # beat two defenders in 125 of 216 ways, where the rules give 55.
        pairs = min(attackers, defenders)
        red, white = (d(6).pool(dice).highest(pairs) for dice in (attackers, defenders))
        return red.sort_pair(">", white).size()

    # No state comes back, so `map(repeat="inf")` would solve a linear system for nothing.
    @cache
    def war(a: int, b: int) -> Die | int:
        if a == 0 or b == 0:
            return a - b
        n, m = min(a, 3), min(b, 2)
        return wins(n, m).map(lambda won: war(a - min(n, m) + won, b - won))

    return war(armies, armies)


def attack() -> Die:
    """The damage of one attack at +5 against an armour class of 15."""
    hit, critical = 2 @ d(6) + 3, 4 @ d(6) + 3
    return d(20).map(lambda roll: critical if roll == 20 else hit if roll + 5 >= 15 else 0)


def rounds_to_kill(hit_points: int) -> Die:
    """The rounds that it takes, with `inf` for the fights that are left unresolved."""
    # `time_to_sum` must be told the number of rounds beforehand, and is slower than this loop.
    damage, left = attack(), Die([hit_points])
    dead: list[tuple[int, int]] = []
    while left.probability(">", 0) > TOLERANCE:
        left = (left - damage).clip(0, None)
        dead.append((left.quantity(0), left.denominator()))
    total = left.denominator()
    dead_by_round = [ways * (total // out_of) for ways, out_of in dead]
    return from_cumulative([*range(1, len(dead) + 1), inf], [*dead_by_round, total])


def ruin(purse: int, goal: int) -> Die:
    """The purse of a gambler who wins 9 bets in 19, and stops at nothing or at the goal."""
    bet = coin(9, 19).if_else(1, -1)
    return Die([purse]).map(lambda n, won: n if n in (0, goal) else n + won, bet, repeat="inf")


def yahtzee() -> Die:
    """The largest set after three throws, keeping the largest each time."""

    # All faces are alike, so the dice that are kept may as well be ones.
    def throw(kept: int) -> Die | int:
        return 5 if kept == 5 else (d(6).pool(5 - kept) + [1] * kept).largest_count()

    return Die([0]).map(throw, repeat=3)


class Pairs(MultisetEvaluator):
    """The number of pairs in a pool."""

    def initial_state(self, *_: object) -> int:
        return 0

    def next_state(self, pairs: int, _: Order, face: int, count: int) -> int:
        return pairs + count // 2


class Infinity(MultisetEvaluator):
    """Our dice above their highest, less theirs above ours. A 0 is a miss."""

    def initial_state(self, order: Order, *_: object) -> tuple[int, int]:
        if order != Order.Ascending:
            raise UnsupportedOrder
        return 0, 0

    def next_state(
        self, above: tuple[int, int], _: Order, face: int, ours: int, theirs: int
    ) -> tuple[int, int]:
        if face == 0:
            return above
        return 0 if theirs else above[0] + ours, 0 if ours else above[1] + theirs

    def final_outcome(self, above: tuple[int, int], *_: object) -> int:
        return above[0] - above[1]


def infinity(dice: int, ours: int, theirs: int) -> Die:
    """So many d20s a side, each of which hits on its side's number or less."""
    red, blue = (Die([*range(1, most + 1), *[0] * (20 - most)]) for most in (ours, theirs))
    return Infinity().evaluate(red.pool(dice), blue.pool(dice))


class Cancelling(MultisetEvaluator):
    """Equal dice cancel. It is 2 or 0 if one side then has the top two dice, or all that are left."""

    def initial_state(self, order: Order, *_: object) -> tuple[int, bool]:
        if order != Order.Ascending:
            raise UnsupportedOrder
        return 0, False

    def next_state(
        self, state: tuple[int, bool], _: Order, face: int, ours: int, theirs: int
    ) -> tuple[int, bool]:
        (lead, is_opposed), more = state, ours - theirs
        if lead * more < 0:
            lead, is_opposed = 0, True
        return max(-2, min(2, lead + more)), is_opposed

    def final_outcome(self, state: tuple[int, bool], *_: object) -> int:
        lead, is_opposed = state
        return 1 if lead == 0 or (is_opposed and abs(lead) == 1) else 2 * (lead > 0)


def cancelling(each: int) -> Die:
    """Each side has so many of each die from a d4 to a d12."""
    pool = Pool([d(sides) for sides in (12, 10, 8, 6, 4)] * each)
    return Cancelling().evaluate(pool, pool)


Hand = tuple[tuple[int, ...], int | None]
MIXED = -1


class Poker(MultisetEvaluator):
    """The name of a hand, from its ranks and from the suit that all its cards have."""

    def initial_state(self, order: Order, *_: object) -> Hand:
        if order != Order.Ascending:
            raise UnsupportedOrder
        return (), None

    def next_state(self, hand: Hand, _: Order, card: tuple[int, int], count: int) -> Hand:
        if count == 0:
            return hand
        (ranks, so_far), (rank, suit) = hand, card
        return (*ranks, rank), suit if so_far in (None, suit) else MIXED

    def final_outcome(self, hand: Hand, *_: object) -> str:
        ranks, is_flush = hand[0], hand[1] != MIXED
        sets = sorted(ranks.count(rank) for rank in set(ranks))
        if len(sets) == 5 and (ranks[4] - ranks[0] == 4 or ranks == (2, 3, 4, 5, 14)):
            return "straight flush" if is_flush else "straight"
        if is_flush:
            return "flush"
        if sets in ([2, 3], [1, 2, 2]):
            return "full house" if len(sets) == 2 else "two pair"
        return ["high", "pair", "three", "four"][sets[-1] - 1]


def poker() -> Die:
    """The names of five cards from 52."""
    return Poker().evaluate(Deck([(rank, suit) for rank in range(2, 15) for suit in range(4)]).deal(5))


def without(counts: tuple[int, ...], at: int) -> tuple[int, ...]:
    """The counts, with one fewer in one place."""
    return (*counts[:at], counts[at] - 1, *counts[at + 1 :])


def dealer(shown: int) -> Die:
    """What a dealer ends with who shows a card, and draws from the rest of one deck. 22 is bust."""

    @cache
    def draws(shoe: tuple[int, ...], hard: int, has_ace: bool) -> Die | int:
        score = hard + 10 * (has_ace and hard <= 11)
        if score >= 17:
            return min(score, 22)
        left = [at for at, count in enumerate(shoe) if count]
        ends = [draws(without(shoe, at), hard + at + 1, has_ace or at == 0) for at in left]
        return Die(ends, times=[shoe[at] for at in left])

    return draws(without((*[4] * 9, 16), shown - 1), shown, shown == 1)


def brew(bag: dict[int, int]) -> Die:
    """The units of the chips that are drawn, until those below 10 come to 5."""
    chips = list(bag)

    @cache
    def draws(counts: tuple[int, ...], white: int) -> Die | int:
        if white >= 5:
            return 0
        left = [(at, chip) for at, chip in enumerate(chips) if counts[at]]
        ends = [chip % 10 + draws(without(counts, at), white + chip * (chip < 10)) for at, chip in left]
        return Die(ends, times=[counts[at] for at, _ in left])

    return draws(tuple(bag.values()), 0)
