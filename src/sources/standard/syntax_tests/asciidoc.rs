//! AsciiDoc, as Asciidoctor shows it.
