//! How a number is written. Words from a list and decimals are whole numbers to all other code.

use std::ops::RangeInclusive;

use super::Number;

/// How a field's number stands in the input.
#[derive(Clone, Debug, PartialEq)]
pub enum Notation {
    /// As itself.
    Whole,
    /// As the word at that place.
    Words(Vec<String>),
    /// With a point.
    Decimal(Places),
}

/// How many digits may follow the point.
///
/// A program may take `1.5` and `1.50` differently, so the number keeps both: it is the value in
/// units of the last place, times the [spellings](Self::spellings), plus the places past the fewest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Places {
    pub fewest: u32,
    pub most: u32,
}

impl Places {
    /// How many counts of places there are.
    pub(crate) fn spellings(self) -> Number {
        (self.most - self.fewest + 1).into()
    }

    /// The value in units of the last place, and the places that are written.
    fn split(self, number: Number) -> (Number, u32) {
        let extra = number.rem_euclid(self.spellings()) as u32;
        (number.div_euclid(self.spellings()), self.fewest + extra)
    }

    fn join(self, units: Number, places: u32) -> Number {
        units * self.spellings() + Number::from(places - self.fewest)
    }

    /// The units in the last of so many places.
    fn step(self, places: u32) -> Number {
        Number::pow(10, self.most - places)
    }
}

/// Digits with no sign but a minus, no leading zero and no minus zero, and the places among them.
pub(super) fn plain_decimal(word: &str) -> Option<(Number, u32)> {
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_plain =
        !whole.is_empty() && (whole == "0" || !whole.starts_with('0')) && !word.ends_with('.');
    let digits = whole.bytes().chain(fraction.bytes()).try_fold(0, |digits: Number, byte| {
        // A number that is too long is then out of every range.
        byte.is_ascii_digit().then(|| digits.min(1 << 120) * 10 + Number::from(byte - b'0'))
    })?;
    let is_negative = unsigned.len() < word.len();
    (is_plain && !(is_negative && digits == 0))
        .then(|| (if is_negative { -digits } else { digits }, fraction.len().min(1000) as u32))
}

impl Notation {
    /// The number that a word stands for.
    pub(super) fn read(&self, word: &str) -> Option<Number> {
        match self {
            Self::Whole => plain_decimal(word).filter(|it| it.1 == 0).map(|it| it.0),
            Self::Words(words) => words.iter().position(|it| it == word).map(|it| it as Number),
            Self::Decimal(it) => {
                let (digits, places) = plain_decimal(word)?;
                let units = || digits.clamp(-1 << 64, 1 << 64).saturating_mul(it.step(places));
                (it.fewest..=it.most)
                    .contains(&places)
                    .then(|| it.join(units().clamp(-1 << 64, 1 << 64), places))
            }
        }
    }

    /// What [`read`](Self::read) takes.
    pub(super) fn wanted(&self) -> String {
        match self {
            Self::Whole => "a plain whole number".into(),
            Self::Words(words) => format!("one of {}", words.join(", ")),
            Self::Decimal(Places { fewest, most }) if fewest == most => {
                format!("a plain number with {most} places")
            }
            Self::Decimal(Places { fewest, most }) => {
                format!("a plain number with {fewest} to {most} places")
            }
        }
    }

    /// The word for a number.
    pub fn show(&self, number: Number) -> String {
        match self {
            Self::Whole => number.to_string(),
            Self::Words(words) => words[number as usize].clone(),
            Self::Decimal(it) => {
                let (units, places) = it.split(number);
                let (sign, width) = (if units < 0 { "-" } else { "" }, places as usize + 1);
                let digits = format!("{:0width$}", units.abs() / it.step(places));
                let (whole, fraction) = digits.split_at(digits.len() - places as usize);
                format!("{sign}{whole}{}{fraction}", if places > 0 { "." } else { "" })
            }
        }
    }

    /// A range, for a message.
    pub(super) fn show_range(&self, range: &RangeInclusive<Number>) -> String {
        let end = |&number: &Number| match self {
            Self::Decimal(it) => self.show(it.join(it.split(number).0, it.most)),
            _ => number.to_string(),
        };
        let (least, greatest) = (end(range.start()), end(range.end()));
        if least == greatest { least } else { format!("{least}..{greatest}") }
    }

    /// A decimal without its fraction.
    pub(super) fn whole_part(&self, number: Number) -> Number {
        if let Self::Decimal(it) = self { it.split(number).0 / it.step(0) } else { number }
    }

    /// The number in a range that is not empty, and near this one, which can be written.
    #[inline]
    pub fn fit(&self, number: Number, range: &RangeInclusive<Number>) -> Number {
        let number = number.clamp(*range.start(), *range.end());
        let Self::Decimal(it) = self else { return number };
        let (units, places) = it.split(number);
        let rounded = it.join(units - units % it.step(places), places);
        if range.contains(&rounded) { rounded } else { it.join(units, it.most) }
    }
}
