//! What the dice of a term are, which may have to be worked out first.

use std::sync::Arc;

use crate::die::face::no_faces;
use crate::rules::{Amount, Arg, cost};
use crate::{Die, Error, Face, Number, Result, Value};

/// What the dice of a term are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Faces<E> {
    Of(Die),
    /// Standard dice whose sides are computed.
    Sides(E),
    /// `d[1:{lands}, 2..5:4]`: each face, or range of them, with how many sides show it. Some count is computed.
    Counted(Vec<(Arc<[Face]>, Arg<E>)>),
    /// `chance(1/3)`, which is a `d[1:1, 0:2]`.
    Chance(E),
}

impl<E> Faces<E> {
    #[inline]
    pub fn map<'a, T>(&'a self, f: &mut impl FnMut(&'a E) -> T) -> Faces<T> {
        match self {
            Self::Of(die) => Faces::Of(die.clone()),
            Self::Sides(sides) => Faces::Sides(f(sides)),
            Self::Counted(runs) => Faces::Counted(
                runs.iter().map(|(faces, count)| (faces.clone(), count.map(f))).collect(),
            ),
            Self::Chance(chance) => Faces::Chance(f(chance)),
        }
    }

    /// What is computed, in the order written.
    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = &E> {
        let (only, runs): (_, &[_]) = match self {
            Self::Of(_) => (None, &[]),
            Self::Sides(only) | Self::Chance(only) => (Some(only), &[]),
            Self::Counted(runs) => (None, runs),
        };
        only.into_iter().chain(runs.iter().filter_map(|(_, count)| count.computed()))
    }

    /// The faces that are listed beside a count, whatever that comes to.
    pub fn counted(&self) -> impl Iterator<Item = &Face> {
        let runs: &[_] = if let Self::Counted(runs) = self { runs } else { &[] };
        runs.iter().flat_map(|(faces, _)| &**faces)
    }

    /// The roller's steps for [settling](Self::settle) them.
    pub fn steps(&self) -> u64 {
        match self {
            Self::Of(_) | Self::Sides(_) => 0,
            Self::Counted(_) => {
                self.counted().map(|face| 4 * (cost::MEMBER + face.value().bulk())).sum()
            }
            Self::Chance(_) => 8 * cost::MEMBER,
        }
    }

    /// Makes `d[1:2, 0:0]`, whose counts are all written, the die that it comes to.
    #[inline]
    pub fn write_out(&mut self) -> Result<()> {
        if matches!(self, Self::Counted(_)) && self.operands().next().is_none() {
            let die = self.settle::<Error>(&mut |_| unreachable!("it has no operands"))?;
            *self = Self::Of(die.ok_or_else(no_faces)?);
        }
        Ok(())
    }

    /// Works out its operands, in their order. There is no die if every count is 0, as for a deck that has run out.
    pub fn settle<F: From<Error>>(
        &self,
        work_out: &mut impl FnMut(&E) -> Result<Value, F>,
    ) -> Result<Option<Die>, F> {
        let mut faces = Vec::new();
        match self {
            Self::Of(die) => return Ok(Some(die.clone())),
            Self::Sides(sides) => {
                return Ok(Some(Die::standard(
                    Amount::Sides.of((&work_out(sides)?).try_into()?)?,
                )?));
            }
            Self::Counted(runs) => {
                for (run, count) in runs {
                    let count = Amount::Copies.of(count.settle(work_out)?)?;
                    faces.extend(run.iter().map(|face| face.clone().with_count(count)));
                }
            }
            Self::Chance(chance) => {
                let (ways, total) = ways_of_chance((&work_out(chance)?).try_into()?)?;
                faces
                    .extend([Face::new(1).with_count(ways), Face::new(0).with_count(total - ways)]);
            }
        }
        faces.retain(|face| face.count() > 0);
        Ok((!faces.is_empty()).then(|| Die::with_faces(faces)).transpose()?)
    }
}

/// In how many ways a chance comes true, and of how many.
pub(crate) fn ways_of_chance(chance: Number) -> Result<(u64, u64)> {
    if (Number::ZERO..=Number::ONE).contains(&chance) {
        return Ok((chance.numerator() as u64, chance.denominator() as u64));
    }
    let shown = chance.decimal().unwrap_or_else(|| chance.to_string());
    Err(Error::invalid(format!("a chance is from 0 to 1, and not {shown}"))
        .with_hint("write it as in `chance(0.25)`, `chance(25%)` or `chance(1/4)`"))
}
