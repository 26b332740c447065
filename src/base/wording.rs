//! What a clause says, and how strongly.

use std::borrow::Cow;
use std::hash::Hasher;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::Digest;

/// Text that many clauses share, such as a stem or a heading.
pub type Text = Arc<str>;

/// Every word whose change reopens a clause.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Wording {
    pub context: Vec<Text>,
    pub text: Text,
    pub items: Vec<Text>,
}

/// How binding a keyword is.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    VariantArray,
    IntoStaticStr,
    EnumMessage,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Strength {
    May,
    Should,
    Must,
}

impl Wording {
    /// Context, text and items, in reading order.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.context.iter().chain([&self.text]).chain(&self.items).map(|part| &**part)
    }

    pub fn digest(&self) -> Digest {
        Digest::of(self.parts().chain([itoa::Buffer::new().format(self.context.len())]))
    }

    /// The whole wording on one line, with its three kinds of part kept apart.
    pub fn line(&self) -> String {
        let context = self.context.iter().map(|part| format!("{part} › "));
        let items = self.items.iter().map(|item| format!(" • {item}"));
        context.chain([self.text.to_string()]).chain(items).collect()
    }
}

impl Strength {
    /// What a clause is called among those that have at least this level.
    pub fn noun_from(weakest: Option<Self>) -> &'static str {
        match weakest {
            Some(Self::Must) => "MUST clause",
            Some(Self::Should) => "MUST or SHOULD clause",
            Some(Self::May) | None => "clause",
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The text in Unicode's composed form, so that an editor's choice of form is no edit.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

pub fn composed_text(text: &str) -> Text {
    composed(text).into()
}

/// A text that many clauses may repeat. A very long one is cut and ends in a hash of the whole, which keeps
/// the ledger in step with the size of the standard and still shows every edit.
pub fn shared_text(text: &str) -> Text {
    const LONGEST: usize = 1_500;
    let whole = composed_text(text);
    if whole.len() <= LONGEST {
        return whole;
    }
    match whole.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}… ({:016x})", &whole[..end], stable_hash([&*whole])).into(),
        None => whole,
    }
}

/// A hash that is the same on every machine and in every release, since ids and ledgers hold it.
pub fn stable_hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    for part in parts {
        hasher.write(part.as_bytes());
        hasher.write_u8(0xFF);
    }
    hasher.finish()
}
