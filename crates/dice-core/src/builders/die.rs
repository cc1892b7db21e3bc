//! A die composes as the roll of that one die does.

use super::{Explosion, Reroll, Test};
use crate::{Die, Expr, Result, Rounding, Text};

macro_rules! as_for_a_roll {
    ($($method:ident($($name:ident: $type:ty),*) -> $output:ty;)*) => {$(
        #[doc = concat!("[`Expr::", stringify!($method), "`] of one such die.")]
        pub fn $method(&self, $($name: $type),*) -> $output {
            Expr::from(self).$method($($name),*)
        }
    )*};
}

/// What makes sense for one die. For several, start from [`Expr::dice`].
///
/// ```
/// use dice_core::{Roller, ready};
///
/// let damage = ready::d6().times(2).plus(ready::d4().reroll()?);
/// assert_eq!(damage.to_string(), "d6*2+d4r");
/// assert_eq!(Roller::scripted([5, 1, 3]).total(&damage)?, 13);
/// # Ok::<(), dice_core::Error>(())
/// ```
impl Die {
    as_for_a_roll! {
        plus(other: impl Into<Expr>) -> Expr;
        minus(other: impl Into<Expr>) -> Expr;
        times(other: impl Into<Expr>) -> Expr;
        div_nearest(other: impl Into<Expr>) -> Expr;
        div_floor(other: impl Into<Expr>) -> Expr;
        div_ceil(other: impl Into<Expr>) -> Expr;
        div_exact(other: impl Into<Expr>) -> Expr;
        modulo(other: impl Into<Expr>) -> Expr;
        pow(exponent: impl Into<Expr>) -> Expr;
        abs() -> Expr;
        round(mode: Rounding) -> Expr;
        round_to(mode: Rounding, places: impl Into<Expr>) -> Expr;

        is_equal(other: impl Into<Expr>) -> Expr;
        is_not_equal(other: impl Into<Expr>) -> Expr;
        is_less_than(other: impl Into<Expr>) -> Expr;
        is_at_most(other: impl Into<Expr>) -> Expr;
        is_greater_than(other: impl Into<Expr>) -> Expr;
        is_at_least(other: impl Into<Expr>) -> Expr;
        and(other: impl Into<Expr>) -> Expr;
        or(other: impl Into<Expr>) -> Expr;

        label(label: impl Into<Text>) -> Expr;
        let_in(name: impl Into<Text>, body: impl FnOnce(Expr) -> Result<Expr>) -> Result<Expr>;
        then_else(then: impl Into<Expr>, otherwise: impl Into<Expr>) -> Expr;
        case(
            arms: impl IntoIterator<Item = (Test, impl Into<Expr>)>,
            otherwise: impl Into<Expr>
        ) -> Result<Expr>;
        symbols(names: impl IntoIterator<Item = impl Into<Text>>) -> Result<Expr>;

        repeat(times: impl Into<Expr>) -> Result<Expr>;
        explode() -> Result<Expr>;
        compound() -> Result<Expr>;
        penetrate() -> Result<Expr>;
        explode_with(explosion: Explosion) -> Result<Expr>;
        reroll() -> Result<Expr>;
        reroll_with(reroll: Reroll) -> Result<Expr>;
        clamp_min(bound: impl Into<Expr>) -> Result<Expr>;
        clamp_max(bound: impl Into<Expr>) -> Result<Expr>;
        critical_success(test: impl Into<Option<Test>>) -> Result<Expr>;
        critical_failure(test: impl Into<Option<Test>>) -> Result<Expr>;
        successes(target: impl Into<Expr>) -> Result<Expr>;
        count_if(test: Test) -> Result<Expr>;
        net_successes(success: Test, failure: Test) -> Result<Expr>;
    }
}
