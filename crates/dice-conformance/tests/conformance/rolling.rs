//! Dice, sources of randomness, history and traces, without the parser.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use dice_core::format::{Compact, Markdown};
use dice_core::{Die, ErrorKind, Exploding, Expr, Face, Limits, Result, Roller, Value, ready};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: each call is passed on to the system's allocator unchanged.
#[expect(unsafe_code, reason = "counting allocations needs an allocator")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn dice(count: i64, sides: i64) -> Expr {
    Expr::standard_dice(count, sides).unwrap()
}

#[test]
fn a_warm_roller_does_not_allocate_for_a_total() -> Result<()> {
    let net = dice(8, 10)
        .let_in("p", |p| Ok(p.clone().successes(7)? - p.keep_lowest(5)?.failures(1)?))?;
    let rolls = [dice(4, 6).drop_lowest(1)? + 2, dice(40, 6).reroll()?.keep_highest(9)? * 2, net];
    let mut roller = Roller::seeded(1);
    let mut roll_all = || rolls.iter().try_for_each(|roll| roller.total(roll).map(drop));
    roll_all()?;
    let before = ALLOCATIONS.get();
    (0..100).try_for_each(|_| roll_all())?;
    assert_eq!(ALLOCATIONS.get(), before);
    Ok(())
}

#[test]
fn the_short_cut_has_the_working_of_the_recording() -> Result<()> {
    let bound = |value: i64| Expr::variable("x").bind("x", value);
    let mut terms = vec![3.into(), (-2).into(), bound(5), bound(-5), ready::d20().into()];
    terms.extend([dice(0, 6), dice(4, 6).drop_lowest(1)?, dice(4, 6)]);
    for label in ["fire", "cold"] {
        terms.extend(terms.clone().into_iter().map(|term| term.label(label)));
    }
    let pairs = terms.iter().flat_map(|a| terms.iter().map(|b| (a.clone(), b.clone())));
    let sums = pairs.flat_map(|(a, b)| [a.clone() + b.clone(), a.clone() - b + a]);
    let working = |roll: &Expr| -> Result<Vec<String>> {
        let trace = Roller::seeded(1).roll(roll)?;
        Ok(trace.working().unwrap().iter().map(|part| format!("{part:?}")).collect())
    };
    for roll in sums.chain(terms.clone()) {
        // A last term that may reroll takes the whole roll off the short cut.
        let recorded = roll.clone() + dice(1, 2).reroll()?;
        assert!(working(&recorded)?.starts_with(&working(&roll)?), "{roll}");
    }
    Ok(())
}

#[test]
fn the_short_cut_keeps_what_the_evaluator_keeps() -> Result<()> {
    let ranks = [Expr::keep_highest, Expr::keep_lowest, Expr::drop_highest, Expr::drop_lowest];
    for (count, chosen) in (2..=34).flat_map(|count| (1..count).map(move |chosen| (count, chosen)))
    {
        // The faces of a d300 do not fit a byte.
        for (rank, sides) in ranks.into_iter().flat_map(|rank| [(rank, 254), (rank, 300)]) {
            let (pool, first) = (rank(dice(count, sides), chosen)?, Expr::from(3) + dice(9, 4));
            let plain = first.clone() - pool.clone().label("a") + dice(2, 6);
            let sorted = first - pool.sort_ascending()? + dice(2, 6);
            assert_eq!(Roller::seeded(7).total(&plain)?, Roller::seeded(7).total(&sorted)?);
            // Three faces make many ties.
            let read = |roll: &Expr| -> Result<Vec<_>> {
                let trace = Roller::scripted((0..45).map(|at| at * 7 % 11 % 3 + 1)).roll(roll)?;
                Ok(trace
                    .dice()
                    .map(|die| (die.draws(), die.value().clone(), die.is_kept()))
                    .collect())
            };
            assert_eq!(read(&plain)?, read(&sorted)?);
        }
    }
    Ok(())
}

#[test]
fn dice_that_cannot_work_are_refused() {
    let refusals = [
        Die::standard(0),
        Die::with_faces([]),
        Die::with_faces([Face::new(1).with_count(0)]),
        Die::rerolling(6, 0),
        Die::rerolling_always(6, 6),
        Exploding::new(6).with_top(3).with_bottom(3).build(),
        Exploding::new(6).penetrating().with_bottom(1).build(),
    ];
    assert!(refusals.iter().all(Result::is_err));
}

#[test]
fn like_dice_that_stand_together_are_grouped() {
    let roll: Expr =
        [ready::d6(), ready::d6(), ready::d6(), Die::constant(2)].into_iter().collect();
    assert_eq!(roll.to_string(), "3d6+2");
    assert_eq!(Expr::from_iter(Vec::<Die>::new()).to_string(), "0");
}

#[test]
fn a_closure_gives_a_fraction_of_the_sides() -> Result<()> {
    for (fraction, face) in [(0.1, 2), (0.0, 1), (1.0, 20)] {
        assert_eq!(Roller::from_fn(|| fraction).total(&ready::d20())?, face);
    }
    assert!(Roller::from_fn(|| f64::NAN).total(&ready::d20()).is_err());
    Ok(())
}

#[test]
fn a_history_keeps_results_in_order() -> Result<()> {
    let mut roller = Roller::scripted([3, 5, 1]).with_history();
    assert_eq!(roller.totals(&ready::d6(), 2).collect::<Result<Vec<_>>>()?, [3, 5]);
    assert_eq!(
        roller.history().iter().map(|trace| trace.total().clone()).collect::<Vec<_>>(),
        [3, 5]
    );
    roller.clear_history();
    assert!(roller.history().is_empty() && roller.source().finish().is_err());
    Ok(())
}

#[test]
fn limits_cover_the_whole_roll() {
    let mut roller = Roller::seeded(1).with_limits(Limits::default().with_draws(10));
    assert!(roller.total(&(dice(5, 6) + dice(5, 6))).is_ok());
    assert_eq!(roller.total(&(dice(5, 6) + dice(6, 6))).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn subtotals_count_what_was_kept() -> Result<()> {
    let pool = (dice(2, 6).label("fire") + dice(1, 8).label("cold")).keep_highest(2)?;
    let trace = Roller::scripted([2, 5, 7]).roll(&(pool - Expr::from(1).label("fire")))?;
    assert_eq!(trace.subtotals(), [("fire", Value::from(4)), ("cold", Value::from(7))]);
    Ok(())
}

#[test]
fn the_natural_d20_is_the_first_kept_as_it_fell() -> Result<()> {
    let natural = |roll: Expr, faces: &[u64]| {
        Roller::scripted(faces.to_vec()).roll(&roll).map(|trace| trace.natural_d20())
    };
    assert_eq!(
        natural(dice(1, 4) + dice(2, 20).keep_highest(1)?.clamp_min(10)?, &[1, 3, 7])?,
        Some(7)
    );
    assert_eq!(natural((dice(1, 20) + 5).repeat(2)?.keep_highest(1)?, &[3, 18])?, Some(18));
    assert_eq!(natural(dice(1, 20).reroll()?, &[1, 9])?, Some(9));
    assert_eq!(natural(dice(1, 6), &[1])?, None);
    Ok(())
}

#[test]
fn markdown_sheds_detail_and_never_the_total() -> Result<()> {
    let trace = Roller::scripted([6; 500]).roll(&dice(500, 6))?;
    for room in 4..120 {
        let line = trace.format(&Markdown::default().with_max_chars(room));
        assert!(line.chars().count() <= room && line.contains("3000"), "{line}");
    }
    assert_eq!(
        trace.format(&Markdown::default().with_max_chars(40)),
        "500d6: [6, 6, … 498 more] = **3000**"
    );
    Ok(())
}

#[test]
fn an_empty_comment_changes_nothing() {
    assert_eq!(dice(1, 20).with_comment("to hit").with_comment("").comment(), Some("to hit"));
}

#[test]
fn compact_pairs_each_term_with_its_part() -> Result<()> {
    let trace = Roller::scripted([2, 3, 2, 2]).roll(&(dice(4, 4).drop_highest(1)? - 10))?;
    let pairs = [("4d4dh", "2+2+2+3-3"), ("-", "-"), ("10", "10")];
    assert_eq!(Compact.pairs(&trace), pairs.map(|(term, part)| (term.to_owned(), part.to_owned())));
    Ok(())
}
