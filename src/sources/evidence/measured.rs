//! Line coverage, as LCOV, Cobertura or JaCoCo, and whether the code below a citation ran.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::junit::attribute;
use super::{Annotation, Claim, Language, Paint, comments_and_strings};
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::base::phrase::{first_few, shorten};
use crate::files::Inputs;
use crate::markup::lines::indentation;

const HELP: &str = "give the LCOV, Cobertura or JaCoCo file that the coverage tool wrote, whole";
/// For one report.
const FILE_LIMIT: usize = 1_000_000;
const MOST_NAMED: usize = 3;
/// In characters.
const LONGEST_QUOTE: usize = 40;

/// Whether each measured line ran, by its number.
type Lines = BTreeMap<usize, bool>;

/// The files that have the name of a cited one, by that.
type ByName<'a> = HashMap<&'a str, BTreeSet<&'a FilePath>>;

/// What some reports say of the files that hold implementing citations.
pub struct Measured<'a> {
    inputs: &'a Inputs,
    /// The project's folder, as an absolute path.
    root: FilePath,
    citations: Vec<&'a Annotation>,
    by_name: ByName<'a>,
    lines: HashMap<&'a FilePath, Lines>,
}

/// Whether the code below each implementing citation ran. One that was not measured is not among them.
#[derive(Default)]
pub struct Executed(HashMap<(FilePath, Option<usize>), bool>);

/// One report, while it is read.
struct Report<'a> {
    wanted: &'a ByName<'a>,
    /// All that it has measured, with the lines of those whose name is wanted.
    files: BTreeMap<FilePath, Lines>,
    current: Option<(FilePath, Option<Lines>)>,
}

/// Where a report is malformed, and how.
type Fault = (usize, String);

impl Executed {
    pub fn of(&self, citation: &Annotation) -> Option<bool> {
        let key = || (citation.place.file().clone(), citation.place.line());
        (citation.kind == Claim::Implements && !self.0.is_empty()).then(|| self.0.get(&key()).copied())?
    }
}

impl<'a> Measured<'a> {
    /// `others` are the files of the project, since any of them may be what a report has measured.
    pub fn new(
        annotations: &'a [Annotation],
        inputs: &'a Inputs,
        others: &'a [FilePath],
        root: FilePath,
    ) -> Self {
        let citations = Vec::from_iter(annotations.iter().filter(|each| each.kind == Claim::Implements));
        let mut by_name = ByName::default();
        for file in citations.iter().map(|each| each.place.file()) {
            by_name.entry(file.name()).or_default().insert(file);
        }
        for file in others {
            by_name.entry(file.name()).and_modify(|namesakes| namesakes.extend([file]));
        }
        Self { inputs, root, citations, by_name, lines: HashMap::default() }
    }

    /// Adds the reports that one argument names. They have to measure a cited file.
    pub fn add(&mut self, name: &FilePath, reports: impl Iterator<Item = Result<Arc<Source>>>) -> Result<()> {
        let cited: HashSet<&FilePath> = self.citations.iter().map(|each| each.place.file()).collect();
        let mut others = Vec::new();
        let mut has_a_cited_file = false;
        for source in reports {
            let measured = Report::read(&source?, &self.by_name)?;
            for (file, lines) in self.assign(&measured).into_iter().filter(|(file, _)| cited.contains(file)) {
                has_a_cited_file = true;
                let all = self.lines.entry(file).or_default();
                lines.iter().for_each(|(line, ran)| *all.entry(*line).or_default() |= ran);
            }
            others.extend(measured.into_keys());
        }
        if has_a_cited_file {
            return Ok(());
        }
        let has = if others.is_empty() { "no file".to_owned() } else { first_few(others.iter(), MOST_NAMED) };
        let message = format!("`{name}` measures none of the files that implement a clause; it has {has}");
        let help =
            "give the coverage of this project's code, and cite clauses there with `mustcov: implements ID`";
        Err(Refusal::at(Place::File(name.clone()), message, help))
    }

    pub fn executed(&self) -> Executed {
        let mut executed = HashMap::default();
        for of_file in self.citations.chunk_by(|one, next| one.place.file() == next.place.file()) {
            let path = of_file[0].place.file();
            let Some((lines, source)) =
                self.lines.get(path).and_then(|lines| Some((lines, self.inputs.skim(path)?)))
            else {
                continue;
            };
            let code = without_comments(&source);
            let code = Vec::from_iter(code.split('\n'));
            for line in of_file.iter().filter_map(|citation| citation.place.line()) {
                let first = statements_from(&code, line).find_map(|number| lines.get(&number));
                executed.extend(first.map(|ran| ((path.clone(), Some(line)), *ran)));
            }
        }
        Executed(executed)
    }

    /// A measured path and a file of the project belong together if each has its longest ending in common with the other.
    fn assign<'m>(&self, measured: &'m BTreeMap<FilePath, Lines>) -> Vec<(&'a FilePath, &'m Lines)> {
        let mut by_file = BTreeMap::<&FilePath, Vec<_>>::new();
        for (path, lines) in measured {
            let namesakes = self.by_name.get(path.name()).into_iter().flatten();
            let Some((likeness, file)) = sole_best(namesakes.map(|file| (self.likeness(path, file), *file)))
            else {
                continue;
            };
            by_file.entry(file).or_default().push((likeness, lines));
        }
        by_file.into_iter().filter_map(|(file, all)| Some((file, sole_best(all.into_iter())?.1))).collect()
    }

    fn likeness(&self, measured: &FilePath, file: &FilePath) -> Likeness {
        let pairs = measured.as_str().rsplit('/').zip(file.as_str().rsplit('/'));
        let shared = pairs.take_while(|(its, own)| its == own && !own.is_empty()).count();
        let is_exact = measured == file || (shared > 0 && *measured == self.root.join(file.as_str()));
        Likeness { is_exact, shared, has_all_of_the_file: shared == file.parts().count() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    is_exact: bool,
    /// How many parts they end in together.
    shared: usize,
    has_all_of_the_file: bool,
}

fn sole_best<T>(all: impl Iterator<Item = (Likeness, T)>) -> Option<(Likeness, T)> {
    let mut all = Vec::from_iter(all);
    all.sort_by_key(|(likeness, _)| *likeness);
    all.pop().filter(|(best, _)| all.last().is_none_or(|(second, _)| second < best))
}

/// Some tools count a comment as a line that ran.
fn without_comments(source: &Source) -> String {
    let (text, mut kept, mut done) = (source.text(), String::new(), 0);
    let painted = comments_and_strings(text, Language::of(source.path()));
    for (span, _) in painted.filter(|(_, paint)| *paint == Paint::Comment) {
        kept.push_str(&text[done..span.start]);
        done = span.end;
        kept.extend(text[span].matches('\n'));
    }
    kept + &text[done..]
}

/// The numbers of the lines that a citation on this one is about: the rest of its block or, at the top of a file, one
/// item. The line that defines a function runs when its file is loaded, and so is left out.
fn statements_from<'c>(code: &'c [&str], line: usize) -> impl Iterator<Item = usize> + 'c {
    let lines = (line..).zip(code.iter().skip(line - 1)).filter(|(_, text)| !text.trim().is_empty());
    let mut attribute_indent = None;
    let is_of_an_attribute = move |(_, text): &(usize, &&str)| {
        if text.trim_start().starts_with(['@', '#']) {
            attribute_indent.get_or_insert(indentation(text));
            return true;
        }
        attribute_indent.is_some_and(|indent| {
            indentation(text) > indent || text.trim_start().starts_with([')', ']', '}'])
        })
    };
    let mut lines = lines.skip_while(is_of_an_attribute).peekable();
    let (first, indent) = lines.peek().map_or((0, 0), |(number, text)| (*number, indentation(text)));
    // In C, a function's type may have a line of its own.
    let last_of_head =
        first + usize::from(lines.peek().is_some_and(|(_, text)| !text.contains(['(', '{', '=', ';', ':'])));
    let goes_on = move |(number, text): &(usize, &&str)| match indent {
        0 => *number <= last_of_head || text.starts_with([' ', '\t', '{', ')']),
        _ => indentation(text) >= indent,
    };
    let defines = |text: &str| {
        let is_def = ["def ", "async def ", "class "].iter().any(|opener| text.starts_with(opener));
        (is_def && !text.contains("): "))
            || text.ends_with("=> {")
            || (text.contains("= function") && text.ends_with('{'))
    };
    lines.take_while(goes_on).filter(move |(_, text)| !defines(text.trim())).map(|(number, _)| number)
}

// The three formats.

impl<'a> Report<'a> {
    fn read(source: &Arc<Source>, wanted: &'a ByName<'a>) -> Result<BTreeMap<FilePath, Lines>> {
        let mut report = Self { wanted, files: BTreeMap::new(), current: None };
        let text = source.text();
        let read =
            if text.trim_start().starts_with('<') { report.read_xml(text) } else { report.read_lcov(text) };
        if report.files.len() > FILE_LIMIT {
            let message = format!("`{}` measures more than the limit of {FILE_LIMIT} files", source.path());
            let help = "let the coverage tool measure only this project's code";
            return Err(Refusal::at(Place::File(source.path().clone()), message, help));
        }
        read.map(|()| report.files).map_err(|(at, cause)| {
            let message = format!("`{}` is no line coverage: {cause}", source.path());
            Refusal::at(source.line_place(at.min(text.len())), message, HELP)
        })
    }

    fn open(&mut self, path: FilePath) {
        self.close();
        let lines =
            self.wanted.contains_key(path.name()).then(|| self.files.remove(&path).unwrap_or_default());
        self.current = Some((path, lines));
    }

    fn close(&mut self) {
        let closed = self.current.take().filter(|_| self.files.len() <= FILE_LIMIT);
        self.files.extend(closed.map(|(path, lines)| (path, lines.unwrap_or_default())));
    }

    fn count(&mut self, line: &str, hits: &str) -> Result<(), String> {
        let (Ok(line), Ok(hits)) = (line.parse(), hits.parse::<f64>()) else {
            return Err("a line's number or its count is no number".to_owned());
        };
        let (_, lines) = self.current.as_mut().ok_or("a line is counted outside any file")?;
        lines.iter_mut().for_each(|lines| *lines.entry(line).or_default() |= hits > 0.0);
        Ok(())
    }

    fn read_lcov(&mut self, text: &str) -> Result<(), Fault> {
        for line in text.split('\n').map(str::trim_ascii) {
            let fault = |cause| (crate::base::text::range_in(text, line).start, cause);
            if let Some(counts) = line.strip_prefix("DA:") {
                let mut fields = counts.split(',');
                self.count(fields.next().unwrap_or(""), fields.next().unwrap_or("")).map_err(fault)?;
            } else if let Some(path) = line.strip_prefix("SF:") {
                self.open(FilePath::new(path));
            } else if line == "end_of_record" {
                self.close();
            } else if !line.is_empty()
                && !line.starts_with('#')
                && !line.trim_start_matches(|c: char| c.is_ascii_uppercase()).starts_with(':')
            {
                return Err(fault(format!("`{}` is no line of LCOV", shorten(line, LONGEST_QUOTE))));
            }
        }
        match self.current {
            Some(_) => Err((text.trim_end().len(), "it ends before its last `end_of_record`".to_owned())),
            None => Ok(()),
        }
    }

    fn read_xml(&mut self, text: &str) -> Result<(), Fault> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut folders = Folders::default();
        let mut depth = 0_usize;
        loop {
            let at = usize::try_from(reader.buffer_position()).unwrap_or(0);
            match reader.read_event().map_err(|error| (at, error.to_string()))? {
                Event::Start(tag) if tag.local_name().as_ref() == "source" && depth > 0 => {
                    let folder = reader.read_text(tag.name()).map_err(|error| (at, error.to_string()))?;
                    folders.sources.push(FilePath::new(folder.trim()));
                }
                Event::Start(tag) => {
                    self.element(&tag, depth, &mut folders).map_err(|cause| (at, cause))?;
                    depth += 1;
                }
                Event::End(_) => depth = depth.saturating_sub(1),
                Event::Eof if depth > 0 => {
                    return Err((at, "it ends before its last element does".to_owned()));
                }
                Event::Eof => break,
                _ => {}
            }
        }
        self.close();
        Ok(())
    }

    fn element(&mut self, tag: &BytesStart<'_>, depth: usize, folders: &mut Folders) -> Result<(), String> {
        let of = |key| attribute(tag, key);
        match tag.local_name().as_ref() {
            "coverage" | "report" => {}
            other if depth == 0 => {
                return Err(format!("it starts with <{other}>, not <coverage> or <report>"));
            }
            "package" => folders.package = FilePath::new(&of("name")?),
            "sourcefile" => self.open(folders.package.join(&of("name")?)),
            "class" if !of("filename")?.is_empty() => {
                let file = FilePath::new(&of("filename")?);
                self.open(match &folders.sources[..] {
                    [only] if !file.as_str().starts_with('/') => only.join(file.as_str()),
                    _ => file,
                });
            }
            "line" => match of("number")? {
                number if number.is_empty() => self.count(&of("nr")?, &of("ci")?)?,
                number => self.count(&number, &of("hits")?)?,
            },
            _ => {}
        }
        Ok(())
    }
}

/// What the paths of a report in XML are relative to.
#[derive(Default)]
struct Folders {
    /// Cobertura's.
    sources: Vec<FilePath>,
    /// JaCoCo's.
    package: FilePath,
}
