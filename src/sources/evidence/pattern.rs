//! Citations in a project's own notation, such as `@spec-1.4.7`.

use std::sync::Arc;

use super::{Annotation, Found, Remarks, Target};
use crate::base::finding::Source;
use crate::config::{DuvetType, Pattern};

pub(super) fn read(source: &Arc<Source>, pattern: &Pattern, role: DuvetType, found: &mut Found) {
    for id in pattern.captures_iter(source.text()).filter_map(|citation| citation.name("id")) {
        let target = Target::Id(id.as_str().trim().into());
        found.annotations.extend(Annotation::new(role, source.place(id.range()), target, Remarks::default()));
    }
}
