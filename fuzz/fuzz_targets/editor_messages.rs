#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mustcov::fuzz::editor_messages(bytes));
