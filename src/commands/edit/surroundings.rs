//! Renewing the records of the surroundings. One stays as it is while a verdict is at stake and nobody has
//! accepted the change.

use foldhash::{HashMap, HashSet};

use super::Edit;
use crate::base::finding::Refusal;
use crate::base::phrase::shorten;
use crate::base::text::fold;
use crate::base::{Digest, RecordIndex, spelling};
use crate::coverage::pairing::{Location, Side};
use crate::coverage::surroundings::{Change, OutlineIndex, OutlineSection, SectionLine, Surroundings};
use crate::coverage::{Coverage, Standing};
use crate::sources::ledger::{Line, SurroundingsRecord};

/// In characters: enough to know a block by.
const OPENING_WORDS: usize = 40;

/// A record of the next ledger, and its section if that is still there.
pub struct NextRecord {
    pub record: SurroundingsRecord,
    pub section: Option<OutlineIndex>,
}

/// The entries that this edit leaves under an old heading, as when a section is renamed and `accept --moved` has not
/// run. The section's record keeps the old name too, since the next run finds it through those entries.
#[derive(Default)]
struct DisplacedEntries<'a> {
    /// Where they stand, and all around that.
    old: HashSet<Location<'a>>,
    /// Where their clauses stand, and all around that.
    new: HashSet<OutlineIndex>,
}

impl Edit<'_> {
    pub fn accept_all_surroundings(&mut self) {
        self.accept_changes();
        self.report(
            self.coverage.changed_surroundings.len(),
            "section",
            "recorded with today's surroundings",
        );
    }

    pub fn accept_changes(&mut self) {
        for change in &self.coverage.changed_surroundings {
            self.accept_change(change);
        }
    }

    /// Accepts the surroundings of the section that `FILE#ANCHOR` names, if it names one. Returns what it did.
    pub fn accept_section(&mut self, name: &str) -> Option<&'static str> {
        let section = self.coverage.surroundings.outline.named(name)?;
        let is_its = |change: &&Change| change.owner == section || change.sections.contains(&section);
        let Some(change) = self.coverage.changed_surroundings.iter().find(is_its) else {
            return Some("nothing to accept");
        };
        self.accept_change(change);
        Some("recorded with today's surroundings")
    }

    pub fn no_such_section(&self, name: &str) -> Refusal {
        let names: Vec<String> =
            self.coverage.surroundings.outline.sections.iter().map(OutlineSection::name).collect();
        let help = spelling::suggest(
            name,
            names.iter().map(String::as_str),
            "`mustcov check` names those that changed",
        );
        Refusal::new(format!("no section is called `{name}`"), help)
    }

    fn accept_change(&mut self, change: &Change) {
        self.accepted_sections.insert(change.owner);
        // Once a new heading is on record, a clause that has yet to move under it would count as changed.
        if self.coverage.surroundings.following.records[change.owner].is_empty() {
            let mut moved = self.coverage.surroundings.outline.sections[change.owner].clauses.clone();
            moved.retain(|clause| self.coverage.clauses[*clause].standing == Standing::Moved);
            self.record_each(&moved);
        }
    }

    pub fn surroundings_records(&self) -> Vec<NextRecord> {
        let Coverage { surroundings, changed_surroundings: changes, .. } = self.coverage;
        let (accepted, open): (Vec<&Change>, Vec<&Change>) =
            changes.iter().partition(|change| self.accepted_sections.contains(&change.owner));
        let lagging = self.lagging(surroundings);
        let mut next = self.records_of_today(surroundings, &open, &lagging);
        let vanished = |changes: &[&Change]| -> HashSet<RecordIndex> {
            changes.iter().flat_map(|change| change.vanished.iter().copied()).collect()
        };
        let held = vanished(&open);
        let settled = vanished(&accepted);
        let stale =
            self.unattached.iter().flatten().flat_map(|entry| Side::of_entry(entry).location.lineage());
        let awaited: HashSet<Location<'_>> = stale.chain(lagging.old.iter().copied()).collect();
        for &index in surroundings.following.vanished.iter().filter(|index| !settled.contains(index)) {
            let old = &surroundings.past.records[index];
            if awaited.contains(&surroundings.past.location(index)) {
                next.push(NextRecord { record: old.clone(), section: None });
            } else if held.contains(&index) {
                next.push(NextRecord { record: below_survivor(surroundings, index), section: None });
            }
        }
        next
    }

    fn records_of_today(
        &self,
        surroundings: &Surroundings<'_>,
        open: &[&Change],
        lagging: &DisplacedEntries<'_>,
    ) -> Vec<NextRecord> {
        let Surroundings { outline, past, following, .. } = surroundings;
        let held: HashSet<&OutlineIndex> = open.iter().flat_map(|change| &change.sections).collect();
        let owners = outline.owners(|_| true);
        let mut viewer = surroundings.viewer();
        let mut next = Vec::new();
        for (index, section) in outline.sections.iter_enumerated() {
            let old = &following.records[index];
            let lagging_location =
                old.first().map(|old| past.location(*old)).filter(|old| lagging.old.contains(old));
            let Location { file, section: path } = lagging_location.unwrap_or(section.location);
            let mut add = |blocks, origin| {
                let record =
                    SurroundingsRecord { file: file.clone(), section: path.to_vec(), blocks, origin };
                next.push(NextRecord { record, section: Some(index) });
            };
            if held.contains(&index) {
                for record in old.iter().map(|old| &past.records[*old]) {
                    add(record.blocks.clone(), record.origin);
                }
                continue;
            }
            let old = old.first().map(|old| &past.records[*old]);
            let blocks = owners[index].map(|_| self.lines_for_record(viewer.lines(index), old));
            // A bare new heading over clauses that have yet to move stays new until they do.
            if old.is_some()
                || !lagging.new.contains(&index)
                || blocks.as_ref().is_some_and(|lines| !lines.is_empty())
            {
                add(blocks, old.and_then(|old| old.origin));
            }
        }
        next
    }

    /// A clause that stays pending keeps the line that it had, for the case that its edit is taken back.
    fn lines_for_record(&self, today: Vec<SectionLine>, old: Option<&SurroundingsRecord>) -> Vec<Line> {
        let old_lines = old.map(SurroundingsRecord::lines).unwrap_or_default().iter();
        let by_wording: HashMap<Digest, &Line> =
            old_lines.filter_map(|line| Some((line.print.wording()?, line))).collect();
        let for_record = |SectionLine { line, clause, .. }: SectionLine| {
            let Some(clause) = clause else {
                return Some(Line { words: shorten(&fold(&line.words), OPENING_WORDS).into_owned(), ..line });
            };
            // Whichever twin has gone, the wording of those that are left is on record.
            if self.coverage.clauses[clause].standing == Standing::Ambiguous {
                return Some(line);
            }
            let wording = &self.entries[clause].as_ref()?.wording;
            if *wording == self.sources.standards.clauses[clause].wording {
                return Some(line);
            }
            by_wording.get(&wording.digest()).copied().cloned()
        };
        today.into_iter().filter_map(for_record).collect()
    }

    fn lagging(&self, surroundings: &Surroundings<'_>) -> DisplacedEntries<'_> {
        let outline = &surroundings.outline;
        let mut lagging = DisplacedEntries::default();
        for (entry, section) in self.entries.iter().zip(&outline.section_of) {
            let location = entry.as_ref().map(|entry| Side::of_entry(entry).location);
            if let Some(old) = location.filter(|old| *old != outline.sections[*section].location) {
                lagging.old.extend(old.lineage());
                lagging.new.extend(outline.lineage(*section));
            }
        }
        lagging
    }
}

/// The record of a section that is gone, under today's name of the section around it.
fn below_survivor(surroundings: &Surroundings<'_>, index: RecordIndex) -> SurroundingsRecord {
    let Surroundings { outline, past, following, .. } = surroundings;
    let record = past.records[index].clone();
    let Some((old, survivor)) = following.survivor(outline, past.location(index)) else { return record };
    let Location { file, section } = outline.sections[survivor].location;
    let section = [section, &record.section[old.section.len()..]].concat();
    SurroundingsRecord { file: file.clone(), section, ..record }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use crate::base::finding::Code;
    use crate::commands::edit::{Edit, Sweep};
    use crate::files::Memory;
    use crate::project::Project;

    /// Each `@` becomes a word of its own that a reader sees.
    const BLOCKS: [&str; 24] = [
        "The @ is @.",
        "A @ MUST be @.",
        "The @ is hot. It MUST @. So is the @.",
        "A @ MUST:\n\n- @\n- be @\n  - for @",
        "The @ MUST be one of:\n\n1. @\n2. @ [here](https://example.org/@)",
        "If the @ is cold:\n\n- it MUST @\n- it is @",
        "- **WHEN** @\n- **THEN** it MUST @",
        "> The @ MUST fit.\n>\n> It is @.",
        "> [!NOTE]\n> The @ is old.",
        "| @ | @ | Rule |\n|-|-|-|\n| @ | @ | MUST @ |\n| @ | | @ |",
        "It MUST allow:\n\n| @ | @ |\n|-|-|\n| @ | ![@](@.png) |",
        "It MUST read as follows:\n\n```\n@:\n  @: 1\n```",
        "```\nlet @ = @;\n```",
        "It MUST follow [the @](@.md) and ~~@~~ more.",
        "![@](@.png)",
        "It MUST retry.[^%]\n\n[^%]: At most @ times.",
        "The @[^%] is dry.\n\n[^%]: Or @.",
        "<Warning title=\"@\">\n\nThe @ MUST cool.\n\n</Warning>",
        "It MUST <Badge text=\"@\" /> be @.",
        "<table><tr><td>@</td><td>It MUST @.</td></tr></table>",
        "<details>\n<summary>@</summary>\n\nThe @.\n\n</details>",
        "@\n: It MUST @.",
        "### Notes on the @\n\nThe @ is wet.",
        ":::note @\nThe @ is small.\n:::",
    ];
    const CONFIG: &str = "ledger = 'l.toml'\n[[standard]]\npath = 'S.md'\n";

    fn load(standard: &str, ledger: &str) -> Project {
        let files =
            Memory::default().with("mustcov.toml", CONFIG).with("S.md", standard).with("l.toml", ledger);
        Project::load(files).unwrap()
    }

    fn swept(standard: &str, ledger: &str, sweeps: &[Sweep]) -> String {
        let project = load(standard, ledger);
        let mut edit = Edit::new(&project);
        for sweep in sweeps {
            edit.sweep(*sweep);
        }
        edit.ledger_text().unwrap()
    }

    fn judged(standard: &str) -> String {
        swept(standard, "", &[Sweep::New]).replace("\"unreviewed\"", "\"grader-facing\"")
    }

    fn codes(standard: &str, ledger: &str) -> Vec<Code> {
        load(standard, ledger).findings.iter().map(|finding| finding.code).collect()
    }

    /// A document whose words are `w0x`, `w1x` and so on, and how many it has.
    fn documents() -> impl Strategy<Value = (String, usize)> {
        prop::collection::vec(select(&BLOCKS[..]), 1..6).prop_map(|blocks| {
            let numbered =
                blocks.iter().enumerate().map(|(number, block)| block.replace('%', &number.to_string()));
            let text = format!(
                "The @.\n\n# Kilns\n\nA kiln MUST stand.\n\n{}\n",
                numbered.collect::<Vec<_>>().join("\n\n")
            );
            let count = text.matches('@').count();
            ((0..count).fold(text, |text, number| text.replacen('@', &format!("w{number}x"), 1)), count)
        })
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        // mustcov: tests has-verdict-must-raise-finding-3869
        #[test]
        fn changing_any_visible_word_raises_a_finding((text, count) in documents(), word: Index) {
            let ledger = judged(&text);
            prop_assert_eq!(codes(&text, &ledger), []);
            let edited = text.replace(&format!("w{}x", word.index(count)), "other");
            prop_assert_ne!(codes(&edited, &ledger), []);
        }

        #[test]
        fn recording_new_clauses_and_moves_settles_no_edit_of_the_prose((text, count) in documents(), word: Index) {
            let ledger = judged(&text);
            let edited = text.replace(&format!("w{}x", word.index(count)), "other").replace("# Kilns", "# Ovens");
            prop_assume!(!edited.contains("Notes on the other"));
            let next = swept(&edited, &ledger, &[Sweep::New, Sweep::Moved]);
            prop_assert_ne!(codes(&edited, &next), []);
        }

        // mustcov: tests formatting-must-not-count-change-surroundings-2940
        #[test]
        fn formatting_raises_nothing((text, _) in documents()) {
            let formatted = text
                .replace("\n- ", "\n* ")
                .replace("x is ", "x\n_is_   ")
                .replace("|-|", "| --- |")
                .replace("# Kilns\n", "# 7. Kilns\n\n<!-- ask -->\n")
                .replace("[^", "[^note");
            prop_assert_eq!(codes(&formatted, &judged(&text)), []);
        }
    }
}
