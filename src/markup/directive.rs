//! The directives of docutils and Sphinx, which reStructuredText and MyST write in different ways.

/// What a directive makes of its argument and its body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Code,
    /// Nothing of it is seen as words.
    Setting,
    /// Its argument is the start of its body.
    Note,
    /// Its argument is not seen, and its body is prose.
    Wrapper,
    Condition,
    Include,
    Contents,
    ListTable,
    CsvTable,
    /// Its argument is a paragraph, and its body is prose.
    Other,
}

impl Kind {
    pub fn of(name: &str) -> Self {
        match name {
            "code" | "code-block" | "sourcecode" | "parsed-literal" | "math" | "raw" | "productionlist"
            | "graphviz" | "uml" | "mermaid" | "doctest" | "testcode" | "testoutput" => Self::Code,
            "image" | "contents" | "index" | "highlight" | "sectnum" | "meta" | "role" | "default-role"
            | "tabularcolumns" | "literalinclude" | "currentmodule" => Self::Setting,
            "note" | "warning" | "attention" | "caution" | "danger" | "error" | "hint" | "important"
            | "tip" | "seealso" => Self::Note,
            "figure" | "container" | "class" | "rst-class" => Self::Wrapper,
            "only" | "ifconfig" => Self::Condition,
            "include" => Self::Include,
            "toctree" => Self::Contents,
            "list-table" => Self::ListTable,
            "csv-table" => Self::CsvTable,
            _ => Self::Other,
        }
    }
}
