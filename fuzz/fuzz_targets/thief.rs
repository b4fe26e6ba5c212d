//! Holds the thief solver to its oracle on the grid that the bytes stand for.
#![no_main]

use gridcheck_fuzz::{THIEF, targets};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| targets::assert_agreement(&THIEF, bytes));
