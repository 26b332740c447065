#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| mustcov::fuzz::yaml(text));
