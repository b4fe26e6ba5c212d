//! Feeds raw bytes to every puzzle's reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| gridcheck_fuzz::targets::assert_round_trip(bytes));
