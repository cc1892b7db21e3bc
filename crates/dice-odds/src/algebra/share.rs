//! One chance that is added up from those of cases.

use dashu_int::UBig;
use dice_core::Result;

use crate::budget::Budget;
use crate::weights::big;

/// So many ways, of so many.
#[derive(Clone)]
pub(crate) struct Share {
    pub ways: UBig,
    pub of: UBig,
}

impl Share {
    pub fn new(ways: UBig, of: UBig) -> Self {
        Self { ways, of }
    }

    /// Adds a case, over the least total that serves for both.
    #[inline]
    pub fn add(&mut self, budget: &Budget, ways: &UBig, of: &UBig) -> Result<()> {
        if self.of == *of {
            self.ways += ways;
            return Ok(());
        }
        let both = big::lcm(budget, &self.of, of)?;
        let scaled = |ways, of| big::product(budget, ways, &big::quotient(budget, &both, of)?);
        self.ways = scaled(&self.ways, &self.of)? + scaled(ways, of)?;
        self.of = both;
        Ok(())
    }
}

impl Default for Share {
    fn default() -> Self {
        Self::new(UBig::ZERO, UBig::ONE)
    }
}
