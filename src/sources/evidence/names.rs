//! Finding a test's own name within the longer name that a runner, or a person, gives it.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::bytes::Regex;

use super::declared::compile;
use super::{Form, Test};

/// What may stand between a suite, a module or a file, and the name of its test.
const SEPARATORS: [&str; 5] = ["::", "#", ".", "/", " "];
/// A piece of a name is sought at no more than this many places.
const MOST_PLACES: usize = 16;

/// What a runner fills in, as in `lid fits %i` or `fits ${size}`.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| compile(r"%[sdifjopO#$]|[$#]\{[^}]*\}|\$\w[\w.]*|<[\w ]+>"));

/// A name, cut at each placeholder. It has at least one piece.
pub struct Spelling<'a>(Vec<&'a str>);

/// Where a spelling stands in a longer name.
pub struct Occurrence<'a> {
    pub before: &'a str,
    /// With what was filled in.
    pub own: &'a str,
}

impl<'a> Spelling<'a> {
    /// Its name as it is written, its alias, and its name with any placeholders cut out.
    pub fn all(test: &'a Test) -> Vec<Self> {
        let name = test.name.trim();
        let with_holes = Some(Self::of(name)).filter(Self::has_holes);
        [Some(Self::literal(name)), test.alias.as_deref().map(Self::of), with_holes]
            .into_iter()
            .flatten()
            .collect()
    }

    pub fn literal(name: &'a str) -> Self {
        Self(vec![name])
    }

    pub fn of(name: &'a str) -> Self {
        if !name.contains(['%', '$', '#', '<']) {
            return Self(vec![name]);
        }
        Self(PLACEHOLDER.split(name.as_bytes()).map(|piece| str::from_utf8(piece).unwrap_or("")).collect())
    }

    pub fn pieces(&self) -> &[&'a str] {
        &self.0
    }

    pub fn has_holes(&self) -> bool {
        self.0.len() > 1
    }

    /// How much of it is written out.
    pub fn weight(&self) -> usize {
        self.0.iter().map(|piece| piece.trim().len()).sum()
    }

    /// A word that touches a placeholder may be part of a longer one.
    pub fn whole_words(&self) -> impl Iterator<Item = &'a str> {
        let last = self.0.len() - 1;
        self.0.iter().enumerate().flat_map(move |(position, piece)| {
            let piece = if position > 0 { piece.trim_start_matches(is_in_word) } else { piece };
            words(if position < last { piece.trim_end_matches(is_in_word) } else { piece })
        })
    }

    pub fn occurrences<'n>(&self, name: &'n str, form: Form) -> impl Iterator<Item = Occurrence<'n>> {
        let may_start = move |start: &usize| {
            let before = &name[..*start];
            before.is_empty()
                || SEPARATORS.iter().any(|sign| before.ends_with(sign))
                || (form == Form::Case && before.ends_with('['))
        };
        let starts =
            name.match_indices(self.0[0]).map(|(start, _)| start).filter(may_start).take(MOST_PLACES);
        starts.filter_map(move |start| {
            let end = self.end_from(name, start, form)?;
            Some(Occurrence { before: &name[..start], own: &name[start..end] })
        })
    }

    fn end_from(&self, name: &str, start: usize, form: Form) -> Option<usize> {
        let may_end = |end: &usize| *end == name.len() || (form != Form::Title && is_row(&name[*end..]));
        let after_first = start + self.0[0].len();
        let [_, middle @ .., last] = self.0.as_slice() else { return Some(after_first).filter(may_end) };
        let rest =
            middle.iter().try_fold(&name[after_first..], |rest, piece| Some(rest.split_once(piece)?.1))?;
        let ends = rest.rmatch_indices(last).map(|(at, _)| name.len() - rest.len() + at + last.len());
        ends.take(MOST_PLACES).find(may_end)
    }
}

/// A row starts with a sign, as `[white]`, `/white` and ` - #1.2` do. A further word makes another name, and so does one
/// that is joined on, as in `door-hot`.
fn is_row(after: &str) -> bool {
    let joined = after.strip_prefix(['-', '.']).unwrap_or(after.trim_start());
    !joined.starts_with(is_in_word) || after.starts_with(" with data")
}

/// The positions of the texts that hold each word.
#[derive(Default)]
pub struct WordIndex<'a> {
    all: Vec<usize>,
    by_word: HashMap<&'a str, Vec<usize>>,
}

impl<'a> WordIndex<'a> {
    pub fn add(&mut self, position: usize, texts: &[&'a str]) {
        self.all.push(position);
        for word in texts.iter().flat_map(|text| words(text)) {
            let positions = self.by_word.entry(word).or_default();
            if positions.last() != Some(&position) {
                positions.push(position);
            }
        }
    }

    /// Those that hold every one of these words.
    pub fn with_all<'w>(&self, words: impl Iterator<Item = &'w str>) -> Vec<usize> {
        let Some(mut lists) = words.map(|word| self.by_word.get(word)).collect::<Option<Vec<_>>>() else {
            return Vec::new();
        };
        lists.sort_unstable_by_key(|positions| positions.len());
        let Some((rarest, others)) = lists.split_first() else { return self.all.clone() };
        let is_in_the_others =
            |position: &usize| others.iter().all(|positions| positions.binary_search(position).is_ok());
        rarest.iter().copied().filter(is_in_the_others).collect()
    }
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
