#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| mustcov::fuzz::tool_output(text));
