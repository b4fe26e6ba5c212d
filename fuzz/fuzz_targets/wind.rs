//! Holds the wind solver to its oracle on the grid that the bytes stand for.
#![no_main]

use gridcheck_fuzz::{WIND, targets};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| targets::assert_agreement(&WIND, bytes));
