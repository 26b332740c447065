//! The size of the terminal.

use std::io::IsTerminal;

use terminal_size::{Height, Width};

#[derive(Clone, Copy)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

impl Size {
    /// A terminal that does not tell its size is taken for a classic one.
    pub fn of_terminal() -> Self {
        match terminal_size::terminal_size() {
            Some((Width(columns), Height(rows))) => Self { columns: columns.into(), rows: rows.into() },
            None => Self { columns: 80, rows: 24 },
        }
    }

    /// None if standard output goes elsewhere.
    pub fn of_output() -> Option<Self> {
        std::io::stdout().is_terminal().then(Self::of_terminal)
    }
}
