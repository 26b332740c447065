//! The drift guard on the project in this folder, for the benchmark.

fn main() {
    mustcov::assert_fresh(".");
}
