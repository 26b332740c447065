//! A table in the plain form that mustcov writes: keys at the margin, with strings that need no escape or lists of those.
//!
//! The TOML parser makes tokens, events and a tree before the first value, which takes as long as reading the standard.
//! This hands serde the values straight from the text. Any other table is left to the parser.

use serde::de::value::{BorrowedStrDeserializer, Error, MapAccessDeserializer};
use serde::de::{DeserializeSeed, Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// What is left of a table.
struct Cursor<'a>(&'a str);

/// `body` is what follows the line of the table's header.
pub fn table<'a, T: Deserialize<'a>>(body: &'a str) -> Option<T> {
    // Without an early exit, so that it vectorises.
    let has_controls =
        body.bytes().fold(false, |found, byte| found | (byte.is_ascii_control() & (byte != b'\n')));
    if has_controls {
        return None;
    }
    T::deserialize(MapAccessDeserializer::new(Cursor(body))).ok()
}

fn not_plain() -> Error {
    Error::custom("")
}

impl<'a> Cursor<'a> {
    fn takes(&mut self, sign: char) -> bool {
        self.0.strip_prefix(sign).map(|rest| self.0 = rest).is_some()
    }

    fn skip_space(&mut self) {
        self.0 = self.0.trim_ascii_start();
    }

    fn string(&mut self) -> Option<&'a str> {
        let quote = self.0.bytes().next().filter(|first| matches!(first, b'"' | b'\''))?;
        let onward = &self.0[1..];
        let (content, rest) = onward.split_at(memchr::memchr3(quote, b'\\', b'\n', onward.as_bytes())?);
        self.0 = rest;
        self.takes(quote.into()).then_some(content)
    }
}

impl<'a> MapAccess<'a> for Cursor<'a> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Result<Option<K::Value>, Error> {
        self.skip_space();
        while self.takes('#') {
            self.0 = self.0.split_once('\n').map_or("", |(_, rest)| rest.trim_ascii_start());
        }
        if self.0.is_empty() {
            return Ok(None);
        }
        let (key, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_lowercase).count());
        self.0 = rest.strip_prefix(" = ").ok_or_else(not_plain)?;
        seed.deserialize(BorrowedStrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, Error> {
        let value = seed.deserialize(&mut *self)?;
        if self.takes('\n') { Ok(value) } else { Err(not_plain()) }
    }
}

impl<'a> SeqAccess<'a> for Cursor<'a> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'a>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        self.skip_space();
        if self.takes(']') {
            return Ok(None);
        }
        let item = seed.deserialize(BorrowedStrDeserializer::new(self.string().ok_or_else(not_plain)?))?;
        if self.takes(',') || self.0.starts_with(']') { Ok(Some(item)) } else { Err(not_plain()) }
    }
}

impl<'a> Deserializer<'a> for &mut Cursor<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.takes('[') {
            visitor.visit_seq(self)
        } else {
            visitor.visit_borrowed_str(self.string().ok_or_else(not_plain)?)
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct
        seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        note: Option<String>,
        #[serde(default)]
        items: Vec<String>,
    }

    const WRITTEN: &str = "note = 'a \"lid\"'\n# Lids\nitems = [\n  \"é\",\n\n  \"it's\"]\n\n# Pots\n";

    #[test]
    fn what_mustcov_writes_is_plain() {
        let sample = Sample { note: Some("a \"lid\"".into()), items: vec!["é".into(), "it's".into()] };
        assert_eq!(table(WRITTEN), Some(sample));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3_000, ..crate::seeded() })]

        #[test]
        fn whatever_is_plain_means_the_same_to_the_parser(
            edits in prop::collection::vec((0..WRITTEN.len(), "[\"'\\\\\n\t\x01\x7F\x0C ,#=\\[\\]a]{0,2}", 0..2_usize), 1..3),
        ) {
            let mut signs: Vec<char> = WRITTEN.chars().collect();
            for (at, new, dropped) in edits {
                signs.splice(at.min(signs.len())..(at + dropped).min(signs.len()), new.chars());
            }
            let text = String::from_iter(signs);
            if let Some(plain) = table::<Sample>(&text) {
                prop_assert_eq!(toml::from_str(&text), Ok(plain));
            }
        }
    }
}
