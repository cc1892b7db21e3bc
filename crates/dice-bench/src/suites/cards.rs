//! Cards, bags and conditions.

use anyhow::Result;

use super::processes::{Workload, race};
use crate::session::Session;

const POKER: &str = r#"let h = draw(5, d:cards); let ranks = (each (rank, _) in h; rank);
    let flush = matches(each (_, suit) in h; suit)=5;
    let run = straight(ranks)=5 or sorted(ranks)=tuple(14,5,4,3,2); let s = sets(ranks);
    if run and flush then "straight flush" else if flush then "flush" else if run then "straight"
    else if s=tuple(3,2) then "full house" else if s=tuple(2,2) then "two pair"
    else case matches(ranks) when 4 then "four" when 3 then "three" when 2 then "pair" else "high""#;
const DEALER: &str = "def dealer(shoe, hard, ace) = let score = hard + 10*(ace and hard<=11); \
    if score>=17 then min(score, 22) \
    else let c = draw(1, shoe); dealer(shoe.cancel(c), hard+sum(c), ace or sum(c)=1); \
    dealer(bag(d[1..9:4,10:16]).cancel(6), 6, 0)";
const BREW: &str = "def brew(chips, white) = if white>=5 then 0 \
    else let c = sum(draw(1, chips)); c%10 + brew(chips.cancel(c), white + c*(c<10)); \
    brew(bag(d[1:5,2:2,3,11:5,12:3,14:2]), 0)";

const WORKLOADS: &[Workload] = &[
    Workload::new("Poker hands", &[POKER], "poker()"),
    Workload::new("A blackjack dealer", &[DEALER], "dealer(6)"),
    Workload::new("A bag of chips", &[BREW], "brew({1: 5, 2: 2, 3: 1, 11: 5, 12: 3, 14: 2})"),
    Workload::new(
        "Six modifiers",
        &["each s in repeat(6, 4d6dl); (s-10)//2"],
        "6 @ d(6).highest(4, 3).map(lambda s: (s - 10) // 2)",
    ),
    Workload::new(
        "30 dice, tens twice",
        &["each x in 30d10; if x=10 then 2 else x>=7"],
        "30 @ d(10).map(lambda x: 2 if x == 10 else int(x >= 7))",
    ),
    Workload::new(
        "Three dice from a cup",
        &["each skulls in draw(3, d[1:6,2:4,3:3]); sum(d6)<=skulls"],
        "Deck({1: 6, 2: 4, 3: 3}).deal(3).expand().map(lambda a, b, c: coin(a, 6) + coin(b, 6) + coin(c, 6))",
    ),
    Workload::new(
        "Lands in a hand",
        &["draw(7, d[1:{lands=24}, 0:60-{lands=24}])"],
        "Deck({1: 24, 0: 36}).deal(7).sum()",
    ),
    Workload::new(
        "The higher of 2d6, given over 7",
        &["let p = 2d6; given sum(p)>7; max(p)"],
        "map(lambda a, b: max(a, b) if a + b > 7 else Reroll, d(6), d(6))",
    ),
    Workload::new(
        "Two d6, each given 3 or more",
        &["def high = let r = d6; given r>=3; r; high + high"],
        "2 @ d(6).reroll([1, 2], depth='inf')",
    ),
    Workload::new(
        "20d6, given 19 sixes",
        &["let p = 20d6; given count(p=6)>=19; sum(p)"],
        "(20 @ d(6).map(lambda x: Vector([int(x == 6), x]))).map(lambda n, all: all if n >= 19 else Reroll)",
    ),
    Workload::new("chance(0.6%)", &["chance(0.6%)"], "coin(3, 500)"),
    Workload::new("repeat(3, chance(1/3))", &["repeat(3, chance(1/3))"], "3 @ coin(1, 3)"),
    Workload::new(
        "2d6 against 2d6, sorted",
        &["let a = 2d6; let b = 2d6; sorted(a) > sorted(b)"],
        "(hand := d(6).pool(2).expand(Order.Descending)) > hand",
    ),
    Workload::new(
        "The better of two rerolled scores",
        &["def stat = 4d6dl; 2d:stat.reroll.less_than(8).keep_highest(1)"],
        "d(6).highest(4, 3).reroll(lambda s: s < 8, depth=1).highest(2, 1)",
    ),
];

pub fn run(session: &Session) -> Result<usize> {
    race(session, &[("Cards, bags and conditions", WORKLOADS)])
}
