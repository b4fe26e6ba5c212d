//! Feeds raw bytes to the reader of statements.
#![no_main]

use gridcheck_fuzz::targets;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| targets::assert_statement_read(bytes));
