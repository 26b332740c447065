//! The words that a standard's rules are found by.

use std::str::FromStr;

use serde::{Deserialize, Deserializer};

use crate::base::{Strength, Text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keyword {
    pub word: Text,
    pub strength: Strength,
}

/// The tracked keywords: at least one, and none twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keywords(Vec<Keyword>);

impl Keywords {
    pub const RFC_2119: [(&str, Strength); 7] = [
        ("MUST", Strength::Must),
        ("SHALL", Strength::Must),
        ("REQUIRED", Strength::Must),
        ("SHOULD", Strength::Should),
        ("RECOMMENDED", Strength::Should),
        ("MAY", Strength::May),
        ("OPTIONAL", Strength::May),
    ];

    pub fn is_rfc_2119(word: &str) -> bool {
        Self::RFC_2119.iter().any(|(known, _)| *known == word)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Keyword> {
        self.0.iter()
    }

    /// These and all of RFC 2119's.
    pub fn widened(&self) -> Self {
        let mut widened = self.clone();
        for keyword in rfc_2119() {
            widened.add(keyword);
        }
        widened
    }

    /// These, and each also as `must` and `Must`. RFC 8174 gives those no force, so they count as the weakest.
    pub fn with_lower_case(&self) -> Self {
        let mut all = self.clone();
        for Keyword { word, .. } in self.iter() {
            let (initial, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
            for word in [word.to_lowercase(), format!("{initial}{}", rest.to_lowercase())] {
                all.add(Keyword { word: word.into(), strength: Strength::May });
            }
        }
        all
    }

    /// Each keyword that starts in lower case, with its spelling at the start of a sentence, unless that is one too.
    pub fn capitalised(&self) -> impl Iterator<Item = (&Keyword, String)> {
        self.iter().filter_map(|keyword| {
            let initial = keyword.word.chars().next().filter(|c| c.is_lowercase())?;
            let word = format!("{}{}", initial.to_uppercase(), &keyword.word[initial.len_utf8()..]);
            (word.len() == keyword.word.len() && self.iter().all(|known| *known.word != word))
                .then_some((keyword, word))
        })
    }

    /// Reads names such as `MUST`, `all` and `SOLLTE=should`.
    fn from_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self, String> {
        let mut keywords = Self(Vec::new());
        for name in names.into_iter().map(str::trim) {
            if name == "all" {
                keywords = keywords.widened();
                continue;
            }
            let (word, level) =
                name.split_once('=').map_or((name, None), |(word, level)| (word, Some(level.trim())));
            // `MUST NOT` is a token of `MUST`.
            let word = word.trim().trim_end_matches(" NOT").trim_start_matches("NOT ");
            if !word.contains(char::is_alphanumeric) {
                return Err(format!("`{name}` is no keyword; name words such as MUST, or `all`"));
            }
            let strength = match level {
                None => usual_strength(word),
                Some(level) => [Strength::Must, Strength::Should, Strength::May]
                    .into_iter()
                    .find(|strength| strength.name().eq_ignore_ascii_case(level))
                    .ok_or_else(|| format!("`{level}` is no level; use must, should or may"))?,
            };
            keywords.0.retain(|earlier| *earlier.word != *word);
            keywords.add(Keyword { word: word.into(), strength });
        }
        if keywords.0.is_empty() { Err("name at least one keyword".to_owned()) } else { Ok(keywords) }
    }

    fn add(&mut self, keyword: Keyword) {
        if self.0.iter().all(|known| known.word != keyword.word) {
            self.0.push(keyword);
        }
    }
}

fn rfc_2119() -> impl Iterator<Item = Keyword> {
    Keywords::RFC_2119.into_iter().map(|(word, strength)| Keyword { word: word.into(), strength })
}

fn usual_strength(word: &str) -> Strength {
    Keywords::RFC_2119
        .iter()
        .find(|(known, _)| *known == word)
        .map_or(Strength::Must, |(_, strength)| *strength)
}

/// As it is written in a config.
impl std::fmt::Display for Keyword {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.word)?;
        if self.strength == usual_strength(&self.word) {
            Ok(())
        } else {
            write!(f, "={}", self.strength.name())
        }
    }
}

impl Default for Keywords {
    fn default() -> Self {
        Self(rfc_2119().filter(|keyword| keyword.strength == Strength::Must).collect())
    }
}

impl FromStr for Keywords {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        Self::from_names(list.split(','))
    }
}

impl<'de> Deserialize<'de> for Keywords {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a list of keywords, or \"all\"")]
        enum Written {
            List(Vec<String>),
            One(String),
        }
        let keywords = match Written::deserialize(deserializer)? {
            Written::List(names) => Self::from_names(names.iter().map(String::as_str)),
            Written::One(list) => list.parse(),
        };
        keywords.map_err(serde::de::Error::custom)
    }
}
