//! The positions by which the things of one run point at each other. None of them is ever stored.

use super::index::index_type;

index_type! {
    /// A file of a standard.
    DocumentIndex
}
index_type! {
    /// A clause of today's standards, in document order.
    ClauseIndex
}
index_type! {
    /// A keyword of today's standards, in document order.
    TokenIndex
}
index_type! {
    /// An excluded sentence or line of today's standards.
    ExclusionIndex
}
index_type! {
    /// An entry of the ledger, in the order of the file.
    EntryIndex
}
index_type! {
    /// A record of one section's surroundings.
    RecordIndex
}
index_type! {
    /// A check of the registry.
    CheckIndex
}
index_type! {
    /// A decision record.
    DecisionIndex
}
index_type! {
    /// A row of a decision's table, or a whole decision.
    RulingIndex
}
