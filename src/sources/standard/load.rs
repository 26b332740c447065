//! Reading the standards that a config names, and refusing one that is too large or has no clause.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashSet;

use super::{
    Account, Part, Standard, StandardDocument, Standards, excluded, gather, reading, refuse_foreign, url_of,
};
use crate::base::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::base::phrase::{count, list};
use crate::base::text::words;
use crate::base::{Text, parallel};
use crate::config::{Config, ExcludeRule, StandardConfig};
use crate::files::{Ignored, Inputs};
use crate::markup::Document;

pub fn load(config: &Config, inputs: &Inputs) -> Result<(Standards, Vec<Finding>)> {
    let mut standards = Standards::default();
    let mut findings = Vec::new();
    let mut seen = HashSet::default();
    config.standard_commands.iter().try_for_each(|command| command.refuse_unwritten(inputs))?;
    for settings in config.standard.iter().filter(|settings| settings.track) {
        let paths = config.find(inputs, &settings.path, &settings.skip, Ignored::Listed)?;
        let parts = parts_of(&paths, settings, inputs, &mut findings)?;
        if let Some(twice) =
            parts.iter().map(|part| part.source.path()).find(|path| !seen.insert((*path).clone()))
        {
            let message = format!("`{twice}` is part of two standards");
            return Err(Refusal::at(
                config.place(&settings.path),
                message,
                "leave it out of one with `skip`",
            ));
        }
        let (first, first_document) = (standards.standards.len(), standards.documents.len());
        let used = standards.add(settings, &parts, &mut findings)?;
        findings.extend(unused_exclusions(
            config,
            settings,
            &used.exclusions,
            &standards.documents.raw[first_document..],
        ));
        let unused = settings.rule.iter().enumerate().filter(|(position, _)| !used.rules.contains(position));
        findings.extend(unused.map(|(_, rule)| {
            Finding::new(
                Code::UnusedPattern,
                config.place(rule),
                format!("this rule selects nothing in `{}`", *settings.path),
            )
        }));
        findings.extend(missing_version(config, settings, &standards.standards[first..]));
        findings.extend(missing_labels(config, settings, &standards, &standards.standards[first..]));
    }
    for settings in config.standard.iter().filter(|settings| !settings.track) {
        let mut paths: Vec<FilePath> =
            config.find(inputs, &settings.path, &settings.skip, Ignored::Listed)?;
        paths.retain(|path| seen.insert(path.clone()));
        let parts = parts_of(&paths, settings, inputs, &mut findings)?;
        standards.untracked.extend(untracked(settings, &parts)?);
    }
    Ok((standards, findings))
}

fn parts_of(
    paths: &[FilePath],
    settings: &StandardConfig,
    inputs: &Inputs,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Part>> {
    refuse_foreign(paths, settings)?;
    gather(&inputs.read_found(paths)?, settings, inputs, findings)
}

fn untracked(settings: &StandardConfig, parts: &[Part]) -> Result<Vec<StandardDocument>> {
    let document = |part: &Part| {
        Ok(StandardDocument {
            url: url_of(settings, part.source.path()),
            included_at: part.included_at.clone(),
            ..StandardDocument::untracked(reading::parse(part, settings)?)
        })
    };
    parallel::map(parts, reading::FEWEST_FOR_THREADS, document).into_iter().collect()
}

/// `used` are those that select a keyword. One may also select prose without any, to mute it.
fn unused_exclusions(
    config: &Config,
    settings: &StandardConfig,
    used: &HashSet<usize>,
    documents: &[StandardDocument],
) -> Vec<Finding> {
    let mutes = |rule: &ExcludeRule, document: &Document| {
        let mut with_words = document
            .blocks
            .keys()
            .filter(|block| document.kind(*block).is_prose() || document.kind(*block).is_code());
        with_words.any(|block| !excluded(document, block, std::slice::from_ref(rule)).is_empty())
    };
    let unused = settings.exclude.iter().enumerate().filter(|(index, rule)| {
        !used.contains(index) && !documents.iter().any(|document| mutes(rule, &document.content))
    });
    let findings = unused.map(|(_, rule)| {
        let message = format!("the exclusion `{}` matches nothing", *rule.reason);
        Finding::new(Code::UnusedExclusion, config.place(&rule.reason), message)
    });
    findings.collect()
}

fn missing_version(config: &Config, settings: &StandardConfig, read: &[Standard]) -> Option<Finding> {
    let pattern =
        settings.version.as_ref().filter(|_| read.iter().all(|standard| standard.version.is_none()))?;
    let message = format!("this pattern finds no version in `{}`", *settings.path);
    Some(Finding::new(Code::MissingVersion, config.place(pattern), message))
}

fn missing_labels(
    config: &Config,
    settings: &StandardConfig,
    all: &Standards,
    read: &[Standard],
) -> Option<Finding> {
    let pattern = settings.label.as_ref()?;
    let mut clauses = read.iter().flat_map(|standard| &all.clauses[standard.clauses.clone()]);
    clauses.all(|clause| clause.label.is_none()).then(|| {
        let message = format!("this pattern finds no label for any clause of `{}`", *settings.path);
        let help = "correct it; a label opens its sentence or stands alone in brackets, or else is in a row, an id or a heading";
        Finding::new(Code::UnusedPattern, config.place(pattern), message).help(help)
    })
}

// Saying why a standard has no clauses, and which setting would give it some.

const WEAKER_KEYWORDS: [&str; 4] = ["SHOULD", "MAY", "RECOMMENDED", "OPTIONAL"];
const LOWER_CASE_KEYWORDS: [&str; 4] = ["must", "shall", "Must", "Shall"];

pub fn no_clauses(sources: &[Arc<Source>], account: Account, keywords: &[Text]) -> Option<Finding> {
    let start = sources.first()?.place(0..0);
    let subject = match sources {
        [only] => format!("`{}` holds", only.path()),
        _ => format!("these {} hold", count(sources.len(), "document")),
    };
    let at =
        |place| Finding::new(Code::NoClauses, place, format!("{subject} no clause with {}", list(keywords)));
    Some(if account.raw > 0 {
        at(start)
            .help("every keyword is excluded; to count some, name their reason in `include` or `--include`")
    } else if let Some((place, word)) = first_of(&WEAKER_KEYWORDS, sources) {
        at(place).help(format!(
            "to track `{word}` and the like, use `--keywords all`, or `keywords = \"all\"` in the config"
        ))
    } else if let Some((place, word)) = first_of(&LOWER_CASE_KEYWORDS, sources) {
        at(place).help(format!(
            "keywords match in the case given: try `--keywords {word}`, or `keywords = [\"{word}\"]` in the config"
        ))
    } else {
        at(start).help(format!(
            "{}; for rules without a keyword, add a `[[standard.rule]]`",
            Code::NoClauses.remedy()
        ))
    })
}

fn first_of<'a>(sought: &[&str], sources: &'a [Arc<Source>]) -> Option<(Place, &'a str)> {
    sources.iter().find_map(|source| {
        let word = words(source.text()).find(|word| sought.contains(word))?;
        Some((source.place_of(word), word))
    })
}

// The limit on the wording that a project puts on record.
//
// Every clause repeats the headings and stems above it, so a small document can have a vast wording.

/// In bytes. A ledger that held more would be past the limit on the size of a file.
const WORDING_LIMIT: usize = 256 << 20;
/// What a heading, a stem or an item takes besides its letters, so that countless tiny ones reach the limit too.
const BYTES_PER_PART: usize = 16;

/// How much more wording a project may have. Documents that are read side by side share it.
pub struct Budget {
    bytes_left: AtomicUsize,
}

/// The wording passes the limit at this offset of the source.
pub struct OverLimit(usize);

impl Budget {
    pub fn new(bytes: usize) -> Self {
        Self { bytes_left: AtomicUsize::new(bytes) }
    }

    /// Counts texts that go on record for what stands at this offset of the source.
    pub fn spend<'t>(&self, parts: impl IntoIterator<Item = &'t Text>, at: usize) -> Result<(), OverLimit> {
        let bytes: usize = parts.into_iter().map(|part| part.len() + BYTES_PER_PART).sum();
        match self
            .bytes_left
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(bytes))
        {
            Ok(_) => Ok(()),
            Err(_) => Err(OverLimit(at)),
        }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(WORDING_LIMIT)
    }
}

impl Clone for Budget {
    fn clone(&self) -> Self {
        Self::new(self.bytes_left.load(Ordering::Relaxed))
    }
}

impl OverLimit {
    pub fn refusal(self, source: &Arc<Source>) -> Refusal {
        let Self(at) = self;
        let message = format!(
            "the wording of the project's clauses passes the limit of {} MiB here",
            WORDING_LIMIT >> 20
        );
        let help = "each clause repeats the headings, stems and table headers above it, and the items below it: \
                    shorten or flatten those, or divide the documents among several projects";
        Refusal::at(source.place(at..at), message, help)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::path::FilePath;
    use crate::config::StandardConfig;
    use crate::sources::standard::{Part, Standards};

    const SMALL_LIMIT: usize = 100_000;

    /// Reads each list of documents as one standard, and returns the place of the refusal.
    fn refused_at(standards: &[&[&str]]) -> Option<(String, usize)> {
        let settings = StandardConfig::for_path(FilePath::default());
        let mut read = Standards { budget: Budget::new(SMALL_LIMIT), ..Standards::default() };
        let refusal = standards.iter().find_map(|texts| {
            let source = |(number, text): (usize, &&str)| {
                Part::alone(
                    Source::new(FilePath::new(&format!("{number}.md")), (*text).to_owned()),
                    &settings,
                )
                .unwrap()
            };
            let sources: Vec<_> = texts.iter().enumerate().map(source).collect();
            read.add(&settings, &sources, &mut Vec::new()).err()
        })?;
        assert!(refusal.message.contains("limit of 256 MiB"), "{}", refusal.message);
        let place = refusal.place.unwrap();
        Some((place.file().to_string(), place.line().unwrap()))
    }

    #[track_caller]
    fn check_refused(text: &str) {
        assert!(text.len() < SMALL_LIMIT / 5, "only repetition should pass the limit");
        assert!(refused_at(&[&[text]]).is_some());
    }

    fn nested(item: &str, depth: usize) -> String {
        (0..depth).map(|level| format!("{}- {item}{level}:\n", "  ".repeat(level))).collect()
    }

    #[test]
    fn each_kind_of_repetition_counts() {
        let long = "kiln ".repeat(200);
        let rules = "It MUST fit. ".repeat(200);
        check_refused(&format!("{long}:\n- {rules}"));
        check_refused(&format!("# {long}\n{rules}"));
        check_refused(&format!("# {long}\n{}", "Write `MUST`. ".repeat(200)));
        check_refused(&format!("| {long} MUST |\n|-|\n{}", "| dry |\n".repeat(200)));
        check_refused(&format!("| Id | {long} |\n|-|-|\n{}", "| a | It MUST fit. |\n".repeat(200)));
        check_refused(&format!("{}{}- {}", nested("It MUST be ", 20), "  ".repeat(20), long.repeat(10)));
    }

    #[test]
    fn tiny_stems_count_for_more_than_their_letters() {
        check_refused(&format!("{}{}- {}", nested("", 50), "  ".repeat(50), "It MUST fit. ".repeat(200)));
    }

    #[test]
    fn all_documents_share_the_limit_and_the_first_to_pass_it_is_named() {
        // Each clause takes 1,000 bytes.
        let text =
            format!("It MUST {}.\n\n", "x".repeat(1_000 - "It MUST .".len() - BYTES_PER_PART)).repeat(40);
        let text = text.as_str();
        assert_eq!(refused_at(&[&[text, text]]), None);
        assert_eq!(refused_at(&[&[text; 8]]), Some(("2.md".to_owned(), 41)));
        assert_eq!(refused_at(&[&[text, text], &[text]]), Some(("0.md".to_owned(), 41)));
    }
}
