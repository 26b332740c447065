#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mustcov::fuzz::project_with(&["src/a.rs", "src/a.toml", "src/a.py", "src/a.ts"], bytes));
