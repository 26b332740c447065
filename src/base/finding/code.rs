//! Every kind of finding. `standard/catalogue.toml` lists the same, and a test holds the two together.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::spelling;

/// How bad a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Warning,
    Error,
}

/// What becomes of the findings of one code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Policy {
    Allow,
    #[serde(alias = "warning")]
    Warn,
    Error,
    /// Up to so many are warnings, and one more makes them all errors. `gate.max` gives it.
    #[serde(skip)]
    Ceiling(usize),
}

macro_rules! codes {
    ($($variant:ident $name:literal $policy:ident $summary:literal $remedy:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Code { $($variant),* }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            pub fn default_policy(self) -> Policy {
                match self { $(Self::$variant => Policy::$policy),* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary),* }
            }

            pub fn remedy(self) -> &'static str {
                match self { $(Self::$variant => $remedy),* }
            }
        }
    };
}

codes! {
    UnreconciledToken "unreconciled-token" Error "A keyword is in no clause and no exclusion"
        "repair the markup around it; in a table, write a pipe inside a cell as `\\|`";
    DisguisedKeyword "disguised-keyword" Error "A keyword shows only in the rendered text"
        "write the keyword in one piece, with no markup, entity, invisible character or letter of another script in it";
    UnclosedBlock "unclosed-block" Error "An unclosed fence or comment swallows keywords"
        "close the block where it was meant to end";
    NoClauses "no-clauses" Error "A standard yields no clause"
        "check the path, and name the words that this document uses with `keywords` or `--keywords`";
    AmbiguousKeyword "ambiguous-keyword" Warn "A keyword can be read in two ways"
        "write MUST NOT for a ban, or MAY with a positive verb for a choice";
    UnusedExclusion "unused-exclusion" Warn "A configured exclusion matches nothing"
        "correct its selectors, or remove it";
    MissingVersion "missing-version" Warn "The version pattern matches nothing"
        "correct `version`, or remove it";
    UnusedPattern "unused-pattern" Warn "A label, a rule, a tag, a classification or a citation's pattern matches nothing"
        "correct the pattern or the selectors, or remove them";
    UnreadFile "unread-file" Error "A file that a path takes in is not read"
        "make the file readable, or name it in `skip`";
    StaleCopy "stale-copy" Error "A standard is not what its command prints"
        "run `mustcov update --run`";

    UnmappedClause "unmapped-clause" Error "A clause has no entry in the ledger"
        "judge it with `mustcov set ID --disposition …`, or record it as unreviewed with `mustcov accept --new`";
    ChangedClause "changed-clause" Error "A clause changed since it was reviewed"
        "if its verdict still holds, run `mustcov accept ID`; otherwise `mustcov set ID --disposition …`";
    ChangedContext "changed-context" Error "Text or a file that a verdict rests on changed"
        "if its verdicts still hold, run `mustcov accept FILE#ANCHOR` or `mustcov accept FILE`; `mustcov accept --context` takes all";
    ChangedTest "changed-test" Error "A test changed since a verdict came to rest on it"
        "if it still tests its clauses, run `mustcov accept NAME`, or `mustcov accept FILE` for all of a file";
    ChangedGuard "changed-guard" Error "A guard changed since a verdict came to rest on it"
        "if it still enforces its clauses, run `mustcov accept FILE`";
    NewCitation "new-citation" Error "A test cites a clause, and is not on record for it"
        "if it tests that rule, run `mustcov accept --new`";
    MovedClause "moved-clause" Warn "A clause's section or file was renamed"
        "run `mustcov accept --moved`";
    RelabelledClause "relabelled-clause" Error "A clause has another label, and a citation has the old or the new one"
        "give each citation the label that its clause has now, and run `mustcov accept ID`";
    StaleEntry "stale-entry" Error "An entry's clause is gone"
        "restore the clause, or drop the entry with `mustcov accept ID`";
    AmbiguousTwin "ambiguous-twin" Error "One of several identical clauses is gone"
        "name the one that went with `mustcov accept ID`, or judge those left with `mustcov set`";
    NewExclusion "new-exclusion" Error "An excluded keyword is not on record"
        "if it is a rule, move it into the prose; if not, run `mustcov accept --new`";
    DuplicateEntry "duplicate-entry" Error "An id stands twice in the ledger"
        "rename or delete one of the two";
    IncompleteEntry "incomplete-entry" Error "An entry lacks what its disposition needs"
        "add what is missing, or choose another disposition";
    UnknownDisposition "unknown-disposition" Error "An entry's disposition does not exist"
        "use a built-in disposition, or declare it under `[dispositions]`";
    UnknownCheck "unknown-check" Error "An entry cites a check that does not exist"
        "restore the check, or judge the clause again with `mustcov set`";
    ChangedCheck "changed-check" Error "A cited check changed since it was cited"
        "if it still enforces its clauses, run `mustcov accept CHECK`";
    NewCheck "new-check" Error "The ledger has never seen a check, which may close a gap"
        "cite it with `mustcov set ID --disposition checked --check CHECK`, or record it with `mustcov accept --new`";
    UnusedCheck "unused-check" Allow "No clause cites a check"
        "cite it with `mustcov set ID --disposition checked --check CHECK`, or retire it";
    MissingGuard "missing-guard" Error "An entry's guard does not exist"
        "restore the file, or judge the clause again with `mustcov set`";
    UnreviewedClauses "unreviewed-clauses" Warn "Some clauses have no verdict yet"
        "run `mustcov review`, or `mustcov list --disposition unreviewed` and `mustcov set`";
    OverCeiling "over-ceiling" Error "More clauses have a disposition than its ceiling allows"
        "give some of them another disposition, or raise the ceiling in `gate.max` with `mustcov accept --gate`";
    SlackCeiling "slack-ceiling" Warn "A ceiling is higher than it need be"
        "lower the ceiling in `gate.max` with `mustcov accept --gate`, so that the gain cannot be lost";
    UnderFloor "under-floor" Error "Fewer clauses have a disposition than its floor demands"
        "restore what was lost, or lower the floor in `gate.min` with `mustcov accept --gate`";

    UnknownRuling "unknown-ruling" Error "The ledger cites a ruling that does not exist"
        "restore the ruling, or judge the clause again with `mustcov set`";
    ChangedRuling "changed-ruling" Error "A cited ruling changed since it was cited"
        "if its clauses' verdicts still hold, run `mustcov accept RULING`";
    UncarriedRuling "uncarried-ruling" Error "No clause carries a ruling that is in force"
        "cite it with `mustcov set ID … --ruling RULING`, or record it with `mustcov set RULING --applied --note …`";
    InactiveRuling "inactive-ruling" Error "A cited decision is not in force"
        "cite an accepted decision, or judge the clause again with `mustcov set`";
    UnclearStatus "unclear-status" Error "It is unclear whether a decision is in force"
        "state one status, or add your own words to `[decisions.words]`";
    UnreadRuling "unread-ruling" Error "What looks like a ruling is not read as one"
        "make it a row of a table with a `Clause` and a `Disposition` column, in a numbered decision";
    DuplicateDecision "duplicate-decision" Error "Two decisions share an id"
        "renumber one of them; until then, cite each by its whole file stem";
    SupersessionCycle "supersession-cycle" Error "Decisions supersede each other in a circle"
        "correct the status of the one that is in force";

    DuplicateCheck "duplicate-check" Error "A check's id stands twice"
        "rename or delete one of the two";
    RegistryMismatch "registry-mismatch" Error "The files of a registry disagree"
        "make the two files say the same";
    WiringMismatch "wiring-mismatch" Error "A pack's two files give a check different tools, rules or fallbacks"
        "make this line say what `pack.json` says, or correct `pack.json`";
    InvalidPack "invalid-pack" Error "A pack has a key, a value or an outline that its format does not allow"
        "correct the key or the value, or add the section";
    SharedRule "shared-rule" Warn "A check takes every finding of a tool that it shares"
        "give it a `rule`: an id, a glob such as `SEC_*`, or a list of them";
    TitleMismatch "title-mismatch" Warn "A check has two titles"
        "use the same title in the catalogue and the check file";
    IncompleteCheck "incomplete-check" Error "A check lacks a required part"
        "write the missing part";
    Placeholder "placeholder" Error "A pack still holds a template comment"
        "write what the comment asks for, and delete it";
    UnknownTool "unknown-tool" Error "A check names a tool that nothing declares"
        "declare it under `[tools]` in the config";
    UnknownPlaybook "unknown-playbook" Error "A playbook is named but does not exist"
        "write the playbook, or correct the name";
    UnknownSeverity "unknown-severity" Error "A check has a severity that nothing declares"
        "add it as a `[[severity]]` in the config";
    UnknownCondition "unknown-condition" Error "A pack applies under a condition that does not exist"
        "add it to `[conditions]` in the config";
    InvalidProbe "invalid-probe" Error "A probe or its fixture is malformed"
        "correct the expression or the fixture";
    UnplacedFamily "unplaced-family" Error "A family of checks is in no area"
        "add it to the `families` of an `[[area]]`";
    StaleRegistry "stale-registry" Error "A catalogue is not what its command prints"
        "run `mustcov update --run`";

    BrokenAnnotation "broken-annotation" Error "An annotation is malformed or points nowhere"
        "correct the annotation, or remove it";
    InexactQuote "inexact-quote" Warn "A quote differs in the case of a letter, or in punctuation"
        "run `mustcov accept --quotes`, which rewrites it in the standard's words";
    UnknownStandard "unknown-standard" Warn "Annotations cite a document that is not configured"
        "add it as a `[[standard]]`, with this address as its `url`";
    AmbiguousQuote "ambiguous-quote" Error "A quote fits two places"
        "quote more words, so that only one place fits";
    ConflictingEvidence "conflicting-evidence" Error "A clause is both cited and excepted"
        "remove the exception or the citation, whichever is out of date";
    UnboundCitation "unbound-citation" Error "A citation of a test has no test that runs"
        "put it directly above a test or inside one, or remove it; for code that is no test, write `mustcov: implements`";
    MissingTest "missing-test" Error "A test that the ledger names is not in the source"
        "add the test's file to `[[evidence]]`, restore the test, or judge the clause again with `mustcov set`";
    FailingTest "failing-test" Error "A test that a clause relies on did not pass"
        "make the test run and pass, or judge the clause again with `mustcov set`";
    Unexecuted "unexecuted-code" Error "The tests never ran the code that implements a tested clause"
        "make a test of the clause reach that code, or cite the code that it does reach";
    StaleBreak "stale-break" Warn "A break no longer fits its file"
        "correct the break in the ledger, so that its `find` stands in the file once";
    SilentTest "silent-test" Error "A clause's tests pass although the clause is broken"
        "make a test assert what the clause asks, or cite one that does";
    Unconfirmed "unconfirmed" Error "A release rests on what was not confirmed"
        "let `check --release` start the tests and each `from` command with `--run`, or give it results with `--junit`";
    ForeignReport "foreign-report" Error "An implementation's report is of another standard"
        "name a report of this standard, or remove the `[[implementation]]`";

    StalePage "stale-page" Error "A generated page is missing or out of date"
        "run `mustcov update`";
    OrphanPage "orphan-page" Error "A generated file belongs to no page"
        "add a `[[page]]` for it, or delete it with `mustcov update --prune`";
    BadMarker "bad-marker" Error "A region's markers are missing, repeated or reversed"
        "put one `<!-- mustcov:begin NAME -->` line and then one `<!-- mustcov:end NAME -->` line in the file";
    BrokenLink "broken-link" Warn "A link leads nowhere"
        "correct the link; it is read relative to the file in which it stands";

    SilentCheck "silent-check" Error "A check misses its true positive"
        "correct the check's rule, or make the fixture a real violation";
    NoisyCheck "noisy-check" Error "A check fires on its true negative"
        "narrow the check's rule, or remove the violation from the fixture";
    ToolError "tool-error" Error "A tool crashed, hung or printed nonsense"
        "run the tool by hand, and compare what it does with its entry in `[tools]`";
    NotRun "not-run" Error "A check or a break could not be run"
        "give the check a fixture and a tool, configure that under `[tools]`, and install it";
    NothingRan "nothing-ran" Error "No check and no break ran at all"
        "configure and install the checks' tools under `[tools]`, or give a clause a break and its tests a `[[tests]]`";
    Violation "violation" Error "An audited repository fails a check"
        "fix what the check reports";
}

impl Code {
    /// The account's errors, which no config can lower.
    pub fn is_fixed(self) -> bool {
        matches!(
            self,
            Self::UnreconciledToken | Self::DisguisedKeyword | Self::UnclosedBlock | Self::NoClauses
        )
    }

    /// Findings about `[gate]` itself.
    pub fn is_about_gate(self) -> bool {
        matches!(self, Self::OverCeiling | Self::SlackCeiling | Self::UnderFloor)
    }

    /// Findings that take test results or a tool, so that a plain `check` cannot count them.
    pub fn needs_a_run(self) -> bool {
        matches!(
            self,
            Self::StaleRegistry
                | Self::StaleCopy
                | Self::FailingTest
                | Self::Unexecuted
                | Self::SilentTest
                | Self::Unconfirmed
                | Self::SilentCheck
                | Self::NoisyCheck
                | Self::ToolError
                | Self::NotRun
                | Self::NothingRan
                | Self::Violation
        )
    }

    /// Whether something that a verdict rests on has changed.
    pub fn is_change(self) -> bool {
        matches!(
            self,
            Self::ChangedClause
                | Self::ChangedContext
                | Self::ChangedTest
                | Self::ChangedGuard
                | Self::ChangedCheck
                | Self::ChangedRuling
        )
    }

    /// Findings about the pages themselves, which do not keep `update` from writing.
    pub fn is_drift(self) -> bool {
        matches!(self, Self::StalePage | Self::OrphanPage)
    }
}

impl FromStr for Code {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|code| code.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known = Self::ALL.iter().map(|code| code.name());
            format!(
                "no finding is called `{name}`; {}",
                spelling::suggest(name, known, "`mustcov explain` lists them")
            )
        })
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Policy {
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Warn | Self::Ceiling(_) => "warn",
            Self::Error => "error",
        }
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
