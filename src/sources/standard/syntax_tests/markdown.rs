//! Markdown with the HTML, the directives and the includes that sites add to it.
