//! Holds the wind solver to its oracle on the grid that the bytes stand for.
#![no_main]

use gridcheck_fuzz::{bytes::Fuzzed, targets, wind::Wind};

libfuzzer_sys::fuzz_target!(|input: Fuzzed<Wind>| targets::assert_agreement(&Wind, &input.case));
