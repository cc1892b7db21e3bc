//! Listing the ready-made dice.

use dice_core::ready;

use super::task::Work;
use crate::caveats::Caveats;
use crate::error::Result;
use crate::parts::listing::ListedDie;
use crate::parts::{Part, Sink};

pub struct Listing;

impl Work for Listing {
    fn finish(self: Box<Self>, sink: &mut dyn Sink) -> Result<Caveats> {
        for (name, die) in ready::all() {
            sink.take(Part::Die(Box::new(ListedDie::new(name, &die))))?;
        }
        Ok(Caveats::default())
    }
}
