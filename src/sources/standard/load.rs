//! Reading the standards that a config names, and reporting the settings that match nothing.

use std::sync::Arc;

use foldhash::HashSet;

use super::{
    Account, Part, Standard, StandardDocument, Standards, excluded, gather, reading, refuse_foreign, url_of,
};
use crate::base::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::base::phrase::{count, list};
use crate::base::text::words;
use crate::base::{Text, parallel};
use crate::config::{Config, ExcludeRule, StandardConfig, Syntax};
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
        parts.iter().try_for_each(|part| standards.bulk.add(&part.source))?;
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
        let content = match part.syntax {
            Syntax::Text if settings.label.is_none() => Document::sections_of_text(&part.source)?,
            _ => reading::parse(part, settings)?,
        };
        Ok(StandardDocument {
            url: url_of(settings, part.source.path()),
            included_at: part.included_at.clone(),
            ..StandardDocument::untracked(content)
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
