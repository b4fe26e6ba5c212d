//! The numbers and words that programs' sources mention. A bug often hangs on one of them, and chance
//! would never draw it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use gridcheck_description::Case;
use indexmap::IndexSet;
use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};

/// Of each kind, a source gives at most so many. More come from a table, and would drown the rest.
const MOST: usize = 200;

/// A longer text is a message, and no part of an input.
const LONGEST_WORD: usize = 64;

/// A dictionary, as libFuzzer keeps one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Literals {
    /// In order, and all positive.
    pub(super) numbers: Vec<i64>,
    pub(super) words: Vec<String>,
}

/// A quoted text, or a number with any power or shift and any step after it, as in `10**9 + 7`.
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"0[xXoObB](?:['_]?[0-9a-fA-F])+|\d(?:['_]?\d)*(?:\.\d*)?(?:[eE]\+?\d+)?";
    let pattern = format!(
        r#""(?<double>(?:\\.|[^"\\\n])*)"|'(?<single>(?:\\.|[^'\\\n])*)'|(?:\b(?<factor>\d+) *\* *)?\b(?<base>{number})[uUlLn]*(?: *(?<operator>\*\*|<<) *(?<exponent>\d+))?(?:\)? *(?<step>[+-] *\d+)\b)?"#
    );
    Regex::new(&pattern).expect("a valid pattern")
});

impl Literals {
    /// Those of these sources, in any of the languages that we build. The sources have no comments.
    pub fn of(sources: impl IntoIterator<Item = String>) -> Self {
        let (mut numbers, mut words) = (BTreeSet::new(), BTreeSet::new());
        for source in sources {
            let found = || LITERAL.captures_iter(&source);
            let texts = found().filter_map(|it| it.name("double").or(it.name("single")));
            let parts = texts.flat_map(|text| text.as_str().split_ascii_whitespace());
            let parts = IndexSet::<_>::from_iter(parts.filter(|it| it.len() <= LONGEST_WORD));
            let quoted = parts.iter().filter_map(|it| it.parse().ok());
            // Every program has those up to 2, and every strategy draws them.
            let own =
                found().flat_map(|it| values(&it)).flatten().chain(quoted).filter(|&it| it > 2);
            numbers.extend(IndexSet::<_>::from_iter(own).into_iter().take(MOST));
            words.extend(parts.into_iter().take(MOST).map(String::from));
        }
        Self { numbers: numbers.into_iter().collect(), words: words.into_iter().collect() }
    }

    /// The numbers of a case and pieces of its words, with which new cases come out like it.
    pub fn in_case(case: &Case) -> Self {
        let (words, lists): (Vec<_>, Vec<_>) =
            case.tables().map(|it| it.1).take(MOST).partition(|it| it.has_symbols());
        let items = lists.into_iter().flat_map(|it| it.items().take(MOST));
        let numbers = case.numbers().take(MOST).map(|it| it.1 as i64).chain(items.take(MOST));
        let numbers = BTreeSet::from_iter(numbers.map(i64::saturating_abs).filter(|&it| it > 2));
        let symbols = words.into_iter().flat_map(|it| it.items().take(MOST));
        let symbols = Vec::from_iter(symbols.take(MOST).map(|it| char::from(it as u8)));
        let pieces = (1..=3).flat_map(|length| symbols.windows(length).map(String::from_iter));
        let words = BTreeSet::from_iter(pieces);
        Self { numbers: numbers.into_iter().collect(), words: words.into_iter().collect() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.words.is_empty()
    }
}

/// What a number comes to, with and without its factor and its step, and those two themselves.
fn values(found: &Captures) -> [Option<i64>; 5] {
    let part = |name| number(&found.name(name)?.as_str().replace(['_', '\'', ' '], ""));
    let exponent = || u32::try_from(part("exponent")?).ok();
    let power = part("base").and_then(|base| match found.name("operator").map(|it| it.as_str()) {
        None => Some(base),
        Some("**") => base.checked_pow(exponent()?),
        Some(_) => base.checked_mul(2i64.checked_pow(exponent()?)?),
    });
    let product = power.and_then(|it| it.checked_mul(part("factor").unwrap_or(1)));
    let sum = product.and_then(|it| it.checked_add(part("step")?));
    [part("factor"), power, product, sum, part("step").and_then(i64::checked_abs)]
}

fn number(text: &str) -> Option<i64> {
    let radix = match text.get(..2).map(str::to_ascii_lowercase).as_deref() {
        Some("0x") => 16,
        Some("0o") => 8,
        Some("0b") => 2,
        _ => {
            let rounded =
                || Some(text.parse::<f64>().ok().filter(|it| it.abs() < i64::MAX as f64)? as i64);
            return text.parse().ok().or_else(rounded);
        }
    };
    i64::from_str_radix(&text[2..], radix).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_each_language_writes_them() {
        for (source, number) in [
            ("MOD = 10**9 + 7", 1_000_000_007),
            ("const int N = 2e5+5;", 200_005),
            ("n = 3 * 10 ** 5", 300_000),
            ("x < (1LL << 40) - 1", (1 << 40) - 1),
            ("998'244'353", 998_244_353),
            ("0x3f3f_3f3f", 0x3f3f_3f3f),
            ("0o777", 511),
            ("1_000_000_000_000_000_001", 1_000_000_000_000_000_001),
            ("if s == '1234':", 1234),
        ] {
            assert!(Literals::of([source.into()]).numbers.contains(&number), "{source}");
        }
    }

    #[test]
    fn words_come_from_quotes_and_names_give_nothing() {
        let literals = Literals::of([r#"int32 a77 = 9**99 + 1e99; f("dream er", 'x')"#.into()]);
        assert_eq!(literals.words, ["dream", "er", "x"]);
        assert_eq!(literals.numbers, [0; 0]);
    }
}
