//! The anchors that GitHub gives to headings.

/// The anchors of one page, which stay distinct as on GitHub: `lids`, `lids-1`.
///
/// comrak exports its `Anchorizer` but hides it from its docs, so this is the only place that names it.
#[derive(Default)]
pub struct Anchors(comrak::Anchorizer);

impl Anchors {
    /// The anchor of the page's next heading, given as plain text.
    pub fn next(&mut self, heading: &str) -> String {
        self.0.anchorize(heading)
    }
}

#[cfg(test)]
mod tests {

    #[test]
    fn anchors_are_githubs() {
        let mut anchors = crate::markup::Anchors::default();
        let headings = ["8.2 Naming (`id`)", "Café — CI", "Lids", "Lids", "Lids 1"];
        assert_eq!(
            headings.map(|heading| anchors.next(heading)),
            ["82-naming-id", "café--ci", "lids", "lids-1", "lids-1-1"]
        );
    }
}
