//! Reading what a tool said. An answer that cannot be read is never a pass.

use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::Hit;
use super::process::{Finished, OUTPUT_LIMIT};
use crate::config::{Pattern, Tool, ToolOutput};
use crate::path::FilePath;
use crate::text::fold;
use crate::text::phrase::shorten;

/// The error completes a sentence that starts with the tool's name.
pub(super) fn read(tool: &Tool, finished: &Finished, folder: &Path) -> Result<Vec<Hit>, String> {
    let said = |first: &[u8], second: &[u8]| {
        let text = String::from_utf8_lossy(if first.trim_ascii().is_empty() { second } else { first });
        shorten(&fold(&shorten(&text, 2_000)), 300).into_owned()
    };
    let (stdout, stderr) = (&finished.stdout.bytes, &finished.stderr.bytes);
    let failed = |cause: String| match said(stderr, stdout) {
        words if words.is_empty() => cause,
        words => format!("{cause}: {words}"),
    };
    let code = finished.status.code().ok_or_else(|| failed(format!("crashed ({})", finished.status)))?;
    // A shell reports so that it could not start a program, or that a signal ended one.
    if code >= 126 {
        return Err(failed(format!("exited with {code}")));
    }
    if matches!(tool.output, ToolOutput::ExitCode) {
        let message = || {
            Some(said(stdout, stderr))
                .filter(|words| !words.is_empty())
                .unwrap_or("the tool exited with 1".to_owned())
        };
        return match code {
            0 => Ok(Vec::new()),
            1 => Ok(vec![Hit { message: message(), ..Hit::default() }]),
            _ => Err(failed(format!("exited with {code}"))),
        };
    }
    if !finished.stdout.is_whole {
        return Err(format!(
            "printed more than the limit of {} MiB, or never closed its output",
            OUTPUT_LIMIT >> 20
        ));
    }
    let text = crate::inputs::decode(stdout).ok_or("printed binary data")?.text;
    let hits = match &tool.output {
        ToolOutput::Sarif => sarif(&text, folder).map_err(failed)?,
        ToolOutput::Pattern(pattern) => {
            text.lines().filter_map(|line| matched(pattern, line, folder)).collect()
        }
        _ => finding_blocks(&text, folder)?,
    };
    if code != 0 && hits.is_empty() {
        Err(failed(format!("exited with {code}, but printed no finding")))
    } else {
        Ok(hits)
    }
}

fn matched(pattern: &Pattern, line: &str, folder: &Path) -> Option<Hit> {
    let groups = pattern.captures(line)?;
    let group = |name| groups.name(name).map(|found| found.as_str());
    Some(Hit {
        file: group("file").map(|file| relative(file, folder)),
        line: group("line").and_then(|line| line.parse().ok()),
        message: group("message").unwrap_or(line).to_owned(),
        rule: group("rule").or(group("check")).map(str::to_owned),
    })
}

/// Models dress their answers in bullets, bold and backticks, so those are looked past.
fn finding_blocks(text: &str, folder: &Path) -> Result<Vec<Hit>, String> {
    let mut hits: Vec<Hit> = Vec::new();
    for (label, value) in text.lines().filter_map(|line| line.split_once(':')) {
        let label = label.trim_matches(|c: char| !c.is_alphabetic());
        let value = value.trim_matches(['*', '`', '"', ' ', '\t']);
        match (label.to_lowercase().as_str(), hits.last_mut()) {
            ("finding", _) => {
                let id = value
                    .split([' ', '`', '*'])
                    .next()
                    .map(|id| id.trim_end_matches([':', ',', '.']))
                    .filter(|id| !id.is_empty())
                    .ok_or("printed a `FINDING:` without an id")?;
                hits.push(Hit { rule: Some(id.to_owned()), message: value.to_owned(), ..Hit::default() });
            }
            ("error" | "fatal", None) => return Err(format!("printed an error: {}", shorten(value, 300))),
            ("file", Some(hit)) => {
                let mut parts = value.split(':');
                hit.file = parts.next().map(|file| relative(file, folder));
                hit.line = parts.next().and_then(|line| line.split('-').next()?.trim().parse().ok());
            }
            ("message", Some(hit)) => value.clone_into(&mut hit.message),
            _ => {}
        }
    }
    Ok(hits)
}

fn sarif(text: &str, folder: &Path) -> Result<Vec<Hit>, String> {
    let log: Value = serde_json::from_str(text).map_err(|error| format!("printed no SARIF ({error})"))?;
    let runs = log["runs"].as_array().filter(|runs| !runs.is_empty()).ok_or("printed SARIF without a run")?;
    let mut hits = Vec::new();
    for run in runs {
        let has_failed =
            list(&run["invocations"]).any(|invocation| invocation["executionSuccessful"] == false);
        // A run without a list of results is one that did not get as far as looking.
        let results = run["results"]
            .as_array()
            .filter(|_| !has_failed)
            .ok_or("reported in its SARIF that it failed")?;
        for result in results {
            let is_suppressed = list(&result["suppressions"])
                .any(|suppression| suppression["status"].as_str().is_none_or(|status| status == "accepted"));
            let is_harmless =
                matches!(result["kind"].as_str(), Some("pass" | "notApplicable" | "informational"))
                    || result["baselineState"] == "absent";
            if !result.is_object() {
                return Err("printed SARIF with a result that is no object".to_owned());
            }
            hits.extend((!is_suppressed && !is_harmless).then(|| sarif_hit(run, result, folder)));
        }
    }
    Ok(hits)
}

fn sarif_hit(run: &Value, result: &Value, folder: &Path) -> Hit {
    let number = |value: &Value| value.as_u64().and_then(|number| usize::try_from(number).ok());
    let by_index = || {
        run["tool"]["driver"]["rules"][number(&result["ruleIndex"]).or(number(&result["rule"]["index"]))?]["id"].as_str()
    };
    let location = &result["locations"][0]["physicalLocation"];
    let file = location["artifactLocation"]["uri"].as_str().map(|uri| {
        let path = percent_decode_str(uri.strip_prefix("file://").unwrap_or(uri)).decode_utf8_lossy();
        relative(&path, folder)
    });
    Hit {
        file,
        line: number(&location["region"]["startLine"]),
        message: result["message"]["text"].as_str().unwrap_or("the tool gave no message").to_owned(),
        rule: result["ruleId"]
            .as_str()
            .or(result["rule"]["id"].as_str())
            .or_else(by_index)
            .map(str::to_owned),
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn relative(file: &str, folder: &Path) -> FilePath {
    let path = Path::new(file.trim());
    FilePath::new(&path.strip_prefix(folder).unwrap_or(path).to_string_lossy())
}
