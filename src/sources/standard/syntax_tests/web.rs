//! HTML, ReSpec, Bikeshed and xml2rfc, as their own tools show them.
