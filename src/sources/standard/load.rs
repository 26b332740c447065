//! Reading the standards that a config names.

use foldhash::HashSet;

use super::{Part, Standard, StandardDocument, Standards, gather, reading, refuse_foreign, url_of};
use crate::base::finding::{Code, Finding, Refusal, Result};
use crate::base::parallel;
use crate::base::path::FilePath;
use crate::config::{Config, StandardConfig};
use crate::files::{Ignored, Inputs};

pub fn load(config: &Config, inputs: &Inputs) -> Result<(Standards, Vec<Finding>)> {
    let mut standards = Standards::default();
    let mut findings = Vec::new();
    let mut seen = HashSet::default();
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
        let first = standards.standards.len();
        let used = standards.add(settings, &parts, &mut findings)?;
        findings.extend(unused_exclusions(config, settings, &used));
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
            is_included: part.is_included,
            ..StandardDocument::untracked(reading::parse(part, settings)?)
        })
    };
    parallel::map(parts, reading::FEWEST_FOR_THREADS, document).into_iter().collect()
}

fn unused_exclusions(config: &Config, settings: &StandardConfig, used: &HashSet<usize>) -> Vec<Finding> {
    let unused = settings.exclude.iter().enumerate().filter(|(index, _)| !used.contains(index));
    let findings = unused.map(|(_, rule)| {
        let message = format!("the exclusion `{}` matches no keyword", *rule.reason);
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
        let help = "correct it; it is tried on each clause, its stems, the ids around it and its headings, without markup";
        Finding::new(Code::UnusedPattern, config.place(pattern), message).help(help)
    })
}
