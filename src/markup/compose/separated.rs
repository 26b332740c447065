//! Values between separators, as slices that keep their place in the source.

/// The parts of a line between the separators that stand outside quotation marks, without the white space around them.
pub fn separated(line: &str, separator: char) -> Vec<&str> {
    split(line, separator, &mut false).collect()
}

/// Each row of some CSV, each of its cells, and each line of that. A cell in quotation marks may have several.
pub fn records<'a>(lines: &[&'a str], separator: char) -> Vec<Vec<Vec<&'a str>>> {
    let mut rows: Vec<Vec<Vec<&str>>> = Vec::new();
    let mut is_quoted = false;
    for line in lines {
        let goes_on = is_quoted;
        if !goes_on && line.trim().is_empty() {
            continue;
        }
        let mut parts = split(line, separator, &mut is_quoted).map(|part| part.trim_matches('"'));
        let mut row = rows.pop_if(|_| goes_on).unwrap_or_default();
        if let Some(cell) = row.last_mut() {
            cell.extend(parts.next());
        }
        row.extend(parts.map(|part| vec![part]));
        rows.push(row);
    }
    rows
}

/// `is_quoted` goes on from one line to the next.
fn split<'a>(line: &'a str, separator: char, is_quoted: &mut bool) -> impl Iterator<Item = &'a str> {
    let parts = line.split(move |c| {
        *is_quoted ^= c == '"';
        c == separator && !*is_quoted
    });
    parts.map(str::trim)
}
