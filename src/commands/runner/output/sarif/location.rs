//! The file that an `artifactLocation` stands for (3.4).

use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::number;
use crate::base::path::FilePath;
use crate::commands::runner::output::relative;

/// How many bases may build on each other. It also ends a loop of them.
const MOST_BASES: usize = 16;

pub(super) fn file(run: &Value, location: &Value, folder: &Path) -> Option<FilePath> {
    let location = match location["uri"] {
        Value::String(_) => location,
        _ => &run["artifacts"][number(&location["index"])?]["location"],
    };
    let uri = resolved(location, &run["originalUriBaseIds"])?;
    Some(relative(&percent_decode_str(path_of(&uri)).decode_utf8_lossy(), folder))
}

/// The address with its bases before it (3.14.14). A base that the log does not give is the folder examined.
fn resolved<'a>(mut location: &'a Value, bases: &'a Value) -> Option<String> {
    let mut uri = location["uri"].as_str()?.to_owned();
    for _ in 0..MOST_BASES {
        let Some(id) = location["uriBaseId"].as_str().filter(|_| !is_absolute(&uri)) else { break };
        location = &bases[id];
        match location["uri"].as_str() {
            None | Some("") => {}
            Some(base) if base.ends_with('/') => uri.insert_str(0, base),
            Some(base) => uri = format!("{base}/{uri}"),
        }
    }
    Some(uri)
}

fn is_absolute(uri: &str) -> bool {
    uri.split('/').next().is_some_and(|first| first.ends_with(':')) || uri.starts_with('/')
}

/// The path of `file:/a`, `file:///a` or `file://localhost/a`. Any other address stays as it is.
fn path_of(uri: &str) -> &str {
    let Some((_, rest)) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))
    else {
        return uri;
    };
    let path = match rest.strip_prefix("//") {
        Some(host_and_path) => match host_and_path.strip_prefix("localhost") {
            Some(path) if path.starts_with('/') => path,
            _ => host_and_path,
        },
        None => rest,
    };
    match path.as_bytes() {
        [b'/', drive, b':', ..] if drive.is_ascii_alphabetic() => &path[1..],
        _ => path,
    }
}
