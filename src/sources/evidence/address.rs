//! The one rule by which a result fits a test.
//!
//! A test has an address: its file, the module that stands for that, its suites and its name. A result gives some end of
//! that address, spread over its class and its name. The two are compared from the end, and have to agree for as long as
//! both go on. The more of the result an address explains, the better it fits.

use super::declared::{Class, Module, Title};
use super::junit::Case;
use super::names::{Occurrence, Spelling, is_in_word, words};
use super::{Form, Language, Test, TestIndex};
use crate::base::path::FilePath;

/// Where a test runs: where it is declared, or in a class that inherits it.
pub struct Address<'a> {
    pub index: TestIndex,
    pub test: &'a Test,
    pub file: &'a FilePath,
    /// The name of its Cargo package.
    pub package: Option<&'a str>,
    pub module: Vec<&'a str>,
    /// Such a module, like a folder without a `go.mod`, can tell two tests apart, but a result need not have it.
    pub is_module_guessed: bool,
    pub suites: Vec<&'a Title>,
}

/// A `Cargo.toml` or a `go.mod`.
#[derive(Clone)]
pub struct Package {
    pub folder: FilePath,
    pub name: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// Whether the address accounts for all of the result's name, and the result for all of the test's suites.
    pub is_whole: bool,
    /// How much of the result the address spells out.
    pub weight: usize,
    /// Whether a test that mustcov does not know is ruled out, as far as the result can.
    pub is_sure: bool,
    /// Whether the result has the name and the suites as they are written, with nothing filled in and no row.
    pub is_exact: bool,
    /// Whether the test runs as a row of another. That one owns the result too, and is no rival.
    pub is_nested: bool,
}

/// How much a result says of where it is from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape<'a> {
    class_words: usize,
    file_parts: usize,
    extension: &'a str,
}

/// What a result says of its file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum File {
    /// So many parts of the paths agree.
    Same(usize),
    Other,
    Unstated,
}

/// What is left of a result's class and the start of its name, while an address is taken off their end.
struct Rest<'t> {
    text: &'t str,
    /// Where the name starts in it.
    name_start: usize,
    /// Whether any text may stand between the next piece and the end.
    is_open: bool,
    weight: usize,
}

impl<'a> Shape<'a> {
    /// More tell few tests apart.
    const MOST_PARTS: usize = 5;

    pub fn of(case: &'a Case) -> Self {
        let file = case.stated_file();
        Self {
            class_words: words(&case.class).take(Self::MOST_PARTS).count(),
            file_parts: file.map_or(0, |file| 1 + folders(file).take(Self::MOST_PARTS).count()),
            extension: file.map_or("", FilePath::extension),
        }
    }
}

impl Fit {
    pub fn beats(self, other: Self) -> bool {
        let [own, others] = [self, other].map(|fit| (fit.is_whole, fit.weight));
        self.is_nested == other.is_nested && own.0 >= others.0 && own.1 >= others.1 && own != others
    }

    pub fn ties(self, other: Self) -> bool {
        (self.is_nested, self.is_whole, self.weight) == (other.is_nested, other.is_whole, other.weight)
    }
}

impl<'a> Address<'a> {
    pub fn new(index: TestIndex, test: &'a Test, package: Option<&'a Package>) -> Self {
        let mut suites = Vec::from_iter(&test.suites);
        let is_c = Language::of(&test.file) == Language::C;
        // Its class was not recognised, yet it has one.
        if suites.is_empty() && test.naming.module == Module::Namespace && !is_c {
            suites.push(&Title::Computed);
        }
        let module = module(test.naming.module, &test.file, test.namespace.as_deref(), package);
        let is_module_guessed = match test.naming.module {
            Module::GoPackage => package.is_none(),
            Module::Namespace => is_c,
            Module::None | Module::Path | Module::Crate => false,
        };
        let package = package.filter(|_| test.naming.module == Module::Crate).map(|package| &*package.name);
        Self { index, test, file: &test.file, package, module, is_module_guessed, suites }
    }

    /// The same test in an heir of one of its suites. `inner` are the suites within that one.
    pub fn in_heir(&self, heir: &'a Class, inner: &'a [Title]) -> Self {
        let module = match self.test.naming.module {
            Module::GoPackage => self.module.clone(),
            kind => module(kind, &heir.file, heir.namespace.as_deref(), None),
        };
        Self { file: &heir.file, module, suites: heir.path.iter().chain(inner).collect(), ..*self }
    }

    /// Whether any suite of any file may run it.
    pub fn is_shared(&self) -> bool {
        self.suites.first() == Some(&&Title::Shared)
    }

    /// Whether it may be a case in a data file.
    pub fn is_data(&self) -> bool {
        self.test.naming.form == Form::Case && self.suites.is_empty()
    }

    pub fn has_holes(&self) -> bool {
        let mut names = self.suites.iter().map(|suite| suite.written()).chain([Some(&*self.test.name)]);
        names.any(|name| name.is_none_or(|name| Spelling::of(name).has_holes()))
    }

    /// The words, besides those of the name, that a result of this shape has to hold if it is to fit.
    pub fn words_for(&self, shape: Shape<'_>) -> Vec<&'a str> {
        let form = self.test.naming.form;
        let mut all = Vec::new();
        if shape.class_words + shape.file_parts > 0 {
            all.extend(
                self.suites
                    .iter()
                    .filter_map(|suite| suite.written())
                    .flat_map(|name| Vec::from_iter(Spelling::of(name).whole_words())),
            );
        }
        if form == Form::Function && !self.is_module_guessed && !self.has_holes() {
            let left = shape.class_words.saturating_sub(all.len());
            all.extend(self.module.iter().rev().flat_map(|part| words(part).rev()).take(left));
        }
        let may_be_elsewhere = self.is_shared() || form == Form::Case || *self.file != self.test.file;
        if shape.file_parts > 0 && !may_be_elsewhere && (form != Form::Function || self.module.is_empty()) {
            let depth = if shape.extension == self.file.extension() { shape.file_parts - 1 } else { 0 };
            all.extend(folders(self.file).take(depth).chain([self.file.stem()]).flat_map(words));
        }
        all
    }

    pub fn fit(&self, spelling: &Spelling<'_>, case: &Case) -> Option<Fit> {
        let mut occurrences = spelling.occurrences(&case.name, self.test.naming.form).peekable();
        occurrences.peek().filter(|_| self.may_run_in(case))?;
        let file = self.file_of(case);
        let mut best = None;
        for occurrence in occurrences {
            let fits = self.readings(case, &occurrence).into_iter().flatten();
            let fits = fits.map(|outer| self.fit_with(outer, occurrence.before, case, file));
            let fit = fits.chain([self.fit_by_name_alone(&occurrence, case, file)]).max().flatten();
            let is_exact =
                !self.has_holes() && occurrence.before.len() + occurrence.own.len() == case.name.len();
            best = best.max(self.fit_as_data(&occurrence, case).or(fit).map(|fit| Fit { is_exact, ..fit }));
        }
        let fit = best?;
        let weight = fit.weight + spelling.weight() + if let File::Same(parts) = file { parts } else { 0 };
        Some(Fit { weight, is_sure: fit.is_sure && weight > 0, ..fit })
    }

    /// Whether the result is named after the test's whole file or module, as when that does not load.
    pub fn is_named_by(&self, case: &Case, file_in_name: Option<&FilePath>) -> bool {
        let is_its_file = || file_in_name.is_some_and(|file| common_ending(self.file, file).is_some());
        let is_its_module = || {
            let mut pairs = case.name.rsplit('.').zip(self.module.iter().rev());
            case.class.is_empty()
                && self.test.naming.module == Module::Path
                && pairs.all(|(its, own)| its == *own)
        };
        self.may_run_in(case) && (is_its_file() || is_its_module())
    }

    fn may_run_in(&self, case: &Case) -> bool {
        case.among.as_ref().is_none_or(|files| files.matches(self.file) || files.matches(&self.test.file))
    }

    fn file_of(&self, case: &Case) -> File {
        // A module may be called `nats.go`.
        let in_class = case.file_in_class.as_ref().filter(|_| self.module.is_empty());
        match case.file.as_ref().or(in_class) {
            Some(stated) => {
                match common_ending(self.file, stated).or_else(|| common_ending(&self.test.file, stated)) {
                    Some(parts) => File::Same(parts),
                    None if self.is_shared() => File::Unstated,
                    None => File::Other,
                }
            }
            // A suite may also be named after the file that it tests, so it can only confirm.
            None if case.suite.ends_with(self.file.name()) => {
                common_ending(self.file, &FilePath::new(&case.suite)).map_or(File::Unstated, File::Same)
            }
            None => File::Unstated,
        }
    }

    /// What may stand before the result's name: its class, or its `<testsuite>` elements.
    fn readings<'c>(&self, case: &'c Case, occurrence: &Occurrence<'_>) -> [Option<&'c str>; 2] {
        let class = case.class.as_str();
        if self.test.naming.form != Form::Function {
            let adds_nothing = class == case.name || class == occurrence.own || case.file_in_class.is_some();
            return if adds_nothing { [Some(""), None] } else { [Some(class), Some(&case.suites)] };
        }
        // A class has rows too, as in `Lid/0` and `Lid("gas")`.
        let without_row = class.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('/');
        let without_row = without_row.or_else(|| Some(class.split_once(['(', '<', '['])?.0));
        [Some(class), if class.is_empty() { Some(&case.suites) } else { without_row }]
    }

    fn fit_with(&self, outer: &str, before: &str, case: &Case, file: File) -> Option<Fit> {
        let text = [outer, "\n", before].concat();
        let mut rest = Rest { text: &text, name_start: outer.len(), is_open: false, weight: 0 };
        self.suites.iter().rev().try_for_each(|suite| rest.take_suite(suite))?;
        let is_function = self.test.naming.form == Form::Function;
        if rest.is_open {
            rest.text = &rest.text[..rest.text.len().min(rest.name_start)];
            rest.is_open = false;
        }
        let in_suites = rest.weight;
        let module_agrees = self.is_shared()
            || self
                .module
                .iter()
                .rev()
                .all(|part| words(rest.text).next().is_none() || rest.take(part).is_some());
        let has_module = rest.weight > in_suites;
        let has_file = matches!(file, File::Same(_));
        if !(module_agrees || self.is_module_guessed || (has_file && !is_function))
            || (file == File::Other && !has_module)
        {
            return None;
        }
        if let Some(package) = self.package {
            let names_it = |text: &str| text.split("::").next().is_some_and(|first| is_crate(first, package));
            if [&*case.class, &*case.suite].into_iter().any(names_it) {
                rest.weight += package.len();
            } else if words(rest.text).next().is_some() {
                return None;
            }
        }
        // What is left of the name is a suite that the source does not show. But `door locks` is not the test `locks`.
        let unknown = rest.text.get(rest.name_start..).unwrap_or("").trim();
        let unknown =
            unknown.strip_prefix('[').and_then(|tag| Some(tag.split_once(']')?.1)).unwrap_or(unknown);
        let numbered =
            unknown.strip_prefix('#').map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
        let unknown = numbered.unwrap_or(unknown);
        let is_whole =
            words(unknown).all(|word| !is_function && !unknown.ends_with(word) && self.has_in_path(word));
        if !is_whole && (is_function || unknown.ends_with(is_in_word)) {
            return None;
        }
        let ignores_suite =
            outer.is_empty() && before.is_empty() && !self.module.is_empty() && !case.suite.is_empty();
        let is_sure = has_file || (is_whole && !ignores_suite);
        let is_nested = self.test.naming.module == Module::GoPackage && before.ends_with('/');
        Some(Fit { is_whole, weight: rest.weight, is_sure, is_nested, is_exact: false })
    }

    /// A case in a data file runs as a row of some test, or as a test of the file that loads it.
    fn fit_as_data(&self, occurrence: &Occurrence<'_>, case: &Case) -> Option<Fit> {
        let is_of_a_loader = case.stated_file().is_some_and(|file| file.extension() != self.file.extension())
            && !occurrence.before.trim_end().ends_with(is_in_word);
        (self.is_data() && (is_of_a_loader || occurrence.before.ends_with(['[', '/']))).then_some(Fit {
            is_whole: true,
            is_sure: true,
            is_nested: true,
            ..Fit::default()
        })
    }

    /// A result may be nothing but a name, even though the test has suites.
    fn fit_by_name_alone(&self, occurrence: &Occurrence<'_>, case: &Case, file: File) -> Option<Fit> {
        let is_bare = case.suite.is_empty() && file == File::Unstated;
        let is_alone = case.class.is_empty() && occurrence.before.is_empty() && file != File::Other;
        is_alone.then_some(Fit { is_whole: is_bare, is_sure: is_bare, ..Fit::default() })
    }

    fn has_in_path(&self, word: &str) -> bool {
        words(self.file.as_str()).any(|own| own == word)
    }

    /// Whether a person could put this word before the test's name.
    pub fn has_word(&self, word: &str) -> bool {
        let suites = self.suites.iter().filter_map(|suite| suite.written());
        let mut texts =
            suites.chain(self.module.iter().copied()).chain(self.package).chain([&*self.test.name]);
        self.suites.iter().any(|suite| suite.written().is_none())
            || self.has_in_path(word)
            || texts.any(|text| words(text).any(|own| own == word))
    }
}

impl Rest<'_> {
    fn take_suite(&mut self, suite: &Title) -> Option<()> {
        let spelling = Spelling::of(suite.written().unwrap_or(""));
        if spelling.weight() == 0 {
            if *suite != Title::Shared && suite.written() != Some("") {
                self.text = &self.text[..self.text.rfind(is_in_word)?];
            }
            self.is_open = true;
            return Some(());
        }
        for (position, piece) in spelling.pieces().iter().enumerate().rev() {
            let piece = piece.trim();
            if position == 0 {
                self.take(piece)?;
            } else {
                self.take_where(piece, |_| true)?;
                self.is_open = true;
            }
        }
        Some(())
    }

    /// It must not be the end of a longer word.
    fn take(&mut self, piece: &str) -> Option<()> {
        self.take_where(piece, |before| !(before.ends_with(is_in_word) && piece.starts_with(is_in_word)))
    }

    fn take_where(&mut self, piece: &str, may_follow: impl Fn(&str) -> bool) -> Option<()> {
        if piece.is_empty() {
            return Some(());
        }
        let (start, _) =
            self.text.rmatch_indices(piece).find(|(start, _)| may_follow(&self.text[..*start]))?;
        if !self.is_open && self.text[start + piece.len()..].contains(is_in_word) {
            return None;
        }
        *self =
            Self { text: &self.text[..start], is_open: false, weight: self.weight + piece.len(), ..*self };
        Some(())
    }
}

fn module<'a>(
    kind: Module,
    file: &'a FilePath,
    namespace: Option<&'a str>,
    package: Option<&'a Package>,
) -> Vec<&'a str> {
    let mut parts: Vec<&str> = file.parts().filter(|part| *part != "..").collect();
    parts.pop();
    let depth = package.map_or(0, |package| package.folder.parts().filter(|part| *part != "..").count());
    match kind {
        Module::None => Vec::new(),
        Module::Namespace => namespace.into_iter().flat_map(words).collect(),
        Module::Path => [&parts[..], &[file.stem()]].concat(),
        Module::GoPackage => package
            .into_iter()
            .flat_map(|package| package.name.split('/'))
            .chain(parts.drain(depth..))
            .collect(),
        Module::Crate => {
            parts.drain(..depth);
            let root = parts.iter().rposition(|part| *part == "src").filter(|_| package.is_none());
            let root =
                root.or_else(|| parts.iter().position(|part| ["src", "tests", "benches"].contains(part)));
            let own = Some(file.stem()).filter(|stem| !["lib", "main", "mod"].contains(stem));
            parts.drain(root.map_or(parts.len(), |root| root + 1)..).chain(own).collect()
        }
    }
}

fn is_crate(name: &str, package: &str) -> bool {
    name.split(['-', '_']).eq(package.split(['-', '_']))
}

/// How many parts two paths of one file have in common. One has to end with the other, unless it was compiled.
fn common_ending(own: &FilePath, stated: &FilePath) -> Option<usize> {
    if own.stem() != stated.stem() {
        return None;
    }
    let shared = folders(own).zip(folders(stated)).take_while(|(own, stated)| own == stated).count();
    let one_has_ended = [own, stated].into_iter().any(|path| folders(path).nth(shared).is_none());
    let is_compiled = own.extension() != stated.extension() && Language::of(own) == Language::of(stated);
    (is_compiled || (one_has_ended && own.name() == stated.name())).then_some(1 + shared)
}

/// The innermost first.
fn folders(path: &FilePath) -> impl Iterator<Item = &str> {
    path.as_str().rsplit('/').skip(1).take_while(|part| !["", ".."].contains(part))
}
