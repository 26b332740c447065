//! The order in which a person expects names that hold numbers.

/// A stretch of a name. A number of any size is compared without parsing it: by its length, and then by its digits.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Piece<'a> {
    Number { length: usize, digits: &'a [u8] },
    Other(&'a [u8]),
}

/// Puts `U2` before `U14`. Names that differ only in leading zeros are equal.
pub fn natural(a: &str, b: &str) -> std::cmp::Ordering {
    pieces(a).cmp(pieces(b))
}

fn pieces(name: &str) -> impl Iterator<Item = Piece<'_>> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|bytes| {
        if !bytes.iter().all(u8::is_ascii_digit) {
            return Piece::Other(bytes);
        }
        let digits = &bytes[bytes.iter().take_while(|digit| **digit == b'0').count()..];
        Piece::Number { length: digits.len(), digits }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_count_by_their_value() {
        let sorted =
            ["9", "G1", "U", "U2", "U2.9", "U2.10", "U2a", "U003", "U14", "U100000000000000000000", "Ü1"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| natural(a, b));
        assert_eq!(names, sorted);
    }
}
