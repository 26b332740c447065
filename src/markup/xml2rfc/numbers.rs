//! The numbers that xml2rfc gives to sections.

/// Counts sections as they open and close.
#[derive(Default)]
pub(super) struct Numbers {
    part: Part,
    /// How many numbered sections have opened at each level, with one level more than is open.
    counts: Vec<usize>,
    /// That of each open section.
    open: Vec<Option<String>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Part {
    /// The front, an included file, or what follows one that may have had sections.
    #[default]
    Uncounted,
    Middle,
    Back,
}

impl Numbers {
    pub fn enter_part(&mut self, name: &str) {
        self.part = if name == "back" { Part::Back } else { Part::Middle };
        self.counts.clear();
    }

    pub fn lose_count(&mut self) {
        self.part = Part::Uncounted;
    }

    /// `stated` is the `pn` of a published RFC, such as `section-2.1` or `section-appendix.a`.
    pub fn enter_section(&mut self, stated: Option<&str>, is_numbered: bool) {
        let stated = stated
            .and_then(|name| name.strip_prefix("section-"))
            .map(|name| name.trim_start_matches("appendix."));
        let is_number =
            |number: &&str| number.split('.').all(|part| part.len() == 1 || part.parse::<u32>().is_ok());
        let counted = if is_numbered { self.count() } else { None };
        self.open.push(stated.filter(is_number).filter(|_| is_numbered).map(str::to_uppercase).or(counted));
    }

    pub fn leave_section(&mut self) {
        self.open.pop();
    }

    /// What stands before the title of the innermost section.
    pub fn prefix(&self) -> String {
        self.open.last().and_then(Option::as_ref).map(|number| format!("{number}. ")).unwrap_or_default()
    }

    fn count(&mut self) -> Option<String> {
        self.counts.resize(self.open.len() + 1, 0);
        let count = self.counts.last_mut()?;
        *count += 1;
        match (self.open.last(), self.part) {
            (_, Part::Uncounted) => None,
            (Some(above), _) => Some(format!("{}.{count}", above.as_ref()?)),
            (None, Part::Middle) => Some(count.to_string()),
            (None, Part::Back) => ('A'..='Z').nth(*count - 1).map(String::from),
        }
    }
}
