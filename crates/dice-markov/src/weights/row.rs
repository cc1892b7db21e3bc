//! Arithmetic on one row: a whole number held as words, least significant first.
//!
//! It wraps at the width of the row that is written, so 3 − 5 + 4 comes to 2 though it is negative
//! on the way, and only the final result has to fit. A row that is read may be of any width.

/// The row without its leading zeros.
#[inline]
pub fn trimmed(row: &[u64]) -> &[u64] {
    &row[..row.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1)]
}

/// Whether every word is 0.
#[inline]
pub fn is_zero(row: &[u64]) -> bool {
    row.iter().all(|&word| word == 0)
}

/// Copies the words that both rows have. Any further words of `to` are left as they were.
#[inline(always)]
pub fn copy(to: &mut [u64], from: &[u64]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
}

/// Runs `step` over the words of both rows, and on through `to` while it leaves a carry. It takes a
/// word of `to`, a word of `from` and a carry, and gives the new word and the next carry.
#[inline(always)]
fn ripple(to: &mut [u64], from: &[u64], step: impl Fn(u64, u64, u64) -> (u64, u64)) {
    let (both, rest) = to.split_at_mut(from.len().min(to.len()));
    let mut carry = 0;
    for (to, &from) in both.iter_mut().zip(from) {
        (*to, carry) = step(*to, from, carry);
    }
    for to in rest {
        if carry == 0 {
            break;
        }
        (*to, carry) = step(*to, 0, carry);
    }
}

/// The low word and the high word.
#[inline(always)]
fn halves(wide: u128) -> (u64, u64) {
    (wide as u64, (wide >> 64) as u64)
}

#[inline(always)]
pub(crate) fn whole([low, high]: [u64; 2]) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// `to += from`
#[inline(always)]
pub fn add(to: &mut [u64], from: &[u64]) {
    add_multiple(to, from, 1);
}

/// `to -= from`
#[inline(always)]
pub fn subtract(to: &mut [u64], from: &[u64]) {
    subtract_multiple(to, from, 1);
}

/// `to += from * factor`
#[inline(always)]
pub fn add_multiple(to: &mut [u64], from: &[u64], factor: u64) {
    ripple(to, from, |a, b, carry| {
        halves(u128::from(b) * u128::from(factor) + u128::from(a) + u128::from(carry))
    });
}

/// `to -= from * factor`
#[inline(always)]
pub fn subtract_multiple(to: &mut [u64], from: &[u64], factor: u64) {
    ripple(to, from, |a, b, borrow| {
        let (low, high) = halves(u128::from(b) * u128::from(factor));
        let (partial, first) = a.overflowing_sub(low);
        let (difference, second) = partial.overflowing_sub(borrow);
        (difference, high + u64::from(first) + u64::from(second))
    });
}

/// `to += from * factor`, for a row of two words and two numbers of one.
#[inline(always)]
pub fn add_to_pair(to: &mut [u64; 2], from: u64, factor: u64) {
    *to = halves(whole(*to).wrapping_add(u128::from(from) * u128::from(factor))).into();
}

/// `to += from * factor`, for many rows of two words each. No row waits for a carry from the one before it.
#[inline(always)]
pub fn add_multiple_of_pairs(to: &mut [u64], from: &[u64], factor: u64) {
    for (to, from) in to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0) {
        *to = halves(whole(*to).wrapping_add(whole(*from).wrapping_mul(factor.into()))).into();
    }
}

/// `to += from * factor`, for a factor of any width.
#[inline(always)]
pub fn add_product(to: &mut [u64], from: &[u64], factor: &[u64]) {
    // Weights of two words are common, from `20d10` up, and need no loop.
    if let (Ok(to), Ok(&from), Ok(&factor)) =
        (<&mut [u64; 2]>::try_from(&mut *to), from.try_into(), factor.try_into())
    {
        *to = halves(whole(*to).wrapping_add(whole(from).wrapping_mul(whole(factor)))).into();
        return;
    }
    // Each word of the factor begins a pass, and one long pass is several times as fast as many
    // short ones. In `d(d1000)`, weights of one word are scaled by factors of twenty.
    let (from, factor) = if from.len() < factor.len() { (factor, from) } else { (from, factor) };
    for (shift, &word) in factor.iter().enumerate().take(to.len()) {
        add_multiple(&mut to[shift..], from, word);
    }
}

/// `to -= from * factor`, for a factor of any width.
#[inline(always)]
pub fn subtract_product(to: &mut [u64], from: &[u64], factor: &[u64]) {
    for (shift, &word) in factor.iter().enumerate().take(to.len()) {
        subtract_multiple(&mut to[shift..], from, word);
    }
}

/// `row *= factor`
#[inline(always)]
pub fn scale(row: &mut [u64], factor: u64) {
    let mut carry = 0;
    for word in row {
        (*word, carry) = halves(u128::from(*word) * u128::from(factor) + u128::from(carry));
    }
}

/// Divides a multiple of `divisor` by it, with multiplications alone: Jebelean, "An Algorithm for
/// Exact Division" (1993). Any other number gives nonsense.
///
/// An odd number has an inverse modulo 2⁶⁴, and the lowest word times that inverse is the lowest
/// word of the quotient. Subtracting that word times the divisor leaves the same problem, one word
/// shorter. The divisor's factors of 2 are shifted out on the way.
#[inline(always)]
pub fn divide_exactly(row: &mut [u64], divisor: u64) {
    let shift = divisor.trailing_zeros();
    let odd = divisor >> shift;
    // (3·odd) xor 2 is the inverse in its lowest 5 bits. Each step of Newton's method doubles the
    // bits that are right, so four steps give all 64.
    let improve = |x: u64, _| x.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(x)));
    let inverse = (0..4).fold(odd.wrapping_mul(3) ^ 2, improve);
    let mut borrow = 0;
    for at in 0..row.len() {
        let next = row.get(at + 1).copied().unwrap_or(0);
        // `% 64` changes nothing, but tells the compiler that the shift is less than a word.
        let shifted = ((u128::from(next) << 64 | u128::from(row[at])) >> (shift % 64)) as u64;
        let (word, borrowed) = shifted.overflowing_sub(borrow);
        row[at] = word.wrapping_mul(inverse);
        borrow = halves(u128::from(row[at]) * u128::from(odd)).1 + u64::from(borrowed);
    }
}

/// Compares the numbers, whatever the widths of their rows.
pub fn compare(a: &[u64], b: &[u64]) -> std::cmp::Ordering {
    let (a, b) = (trimmed(a), trimmed(b));
    a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev()))
}

#[cfg(test)]
mod tests;
