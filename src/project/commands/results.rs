//! `--junit`: the project together with the results of a run.

use crate::coverage::outcomes::Outcomes;
use crate::evidence::junit::TestResults;
use crate::finding::Result;
use crate::inputs::{Files, Glob, Inputs};
use crate::project::Project;

impl Project {
    /// Reads the files that these globs match, from the folder `here`. Without a glob, it stays as it is.
    pub fn with_results(self, globs: &[Glob], here: impl Files + 'static) -> Result<Self> {
        if globs.is_empty() {
            return Ok(self);
        }
        let inputs = Inputs::new(here);
        let mut results = TestResults::default();
        for glob in globs {
            results.add(glob, &inputs)?;
        }
        Ok(Self { outcomes: Some(Outcomes::new(self.read(), self.coverage(), &results)), ..self })
    }

    /// How many of the tests that the ledger names neither results nor the source could confirm.
    pub fn unconfirmed_tests(&self) -> usize {
        if self.outcomes.is_some() || !self.read().inventory.tests.is_empty() {
            return 0;
        }
        let verdicts = self.coverage().clauses.iter().filter_map(|clause| clause.verdict());
        verdicts.flat_map(|verdict| &verdict.tests).collect::<foldhash::HashSet<_>>().len()
    }
}
