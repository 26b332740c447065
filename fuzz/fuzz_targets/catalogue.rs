#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mustcov::fuzz::project_with(&["catalogue.toml"], bytes));
