//! Holds the thief solver to its oracle on the grid that the bytes stand for.
#![no_main]

use gridcheck_fuzz::{bytes::Fuzzed, targets, thief::Thief};

libfuzzer_sys::fuzz_target!(|input: Fuzzed<Thief>| targets::assert_agreement(&Thief, &input.case));
