//! A long standard in each markup language.

const BYTES: usize = 8_000_000;
const PROSE: &str =
    "In most workshops the kiln stands apart from the shelves, which keeps the glaze within its range.";

pub struct Syntax {
    pub name: &'static str,
    pub file: &'static str,
    start: &'static str,
    /// With `{number}` and `{prose}` to fill in.
    section: &'static str,
    end: &'static str,
}

const HTML_SECTION: &str = "<section><h2>Part {number}</h2>
<p>{prose} Door {number} MUST stay <em>shut</em>. {prose}</p>
<ul><li>{prose} Vent {number} MUST report its <code>state</code>.</li><li>{prose} {prose}</li></ul>
<pre>{prose}</pre></section>
";

pub const SYNTAXES: [Syntax; 5] = [
    Syntax {
        name: "HTML",
        file: "kiln.html",
        start: "<!doctype html><h1>Kiln</h1>\n",
        section: HTML_SECTION,
        end: "",
    },
    Syntax {
        name: "Bikeshed",
        file: "kiln.bs",
        start: "<pre class=metadata>\nTitle: Kiln\n</pre>\n",
        section: "
Part {number} {#part-{number}}
==========

{prose} Door {number} MUST stay <em>shut</em>. {prose}

* {prose} Vent {number} MUST report its [=state=].
* {prose} {prose}

<pre>{prose}</pre>
",
        end: "",
    },
    Syntax {
        name: "xml2rfc",
        file: "kiln.xml",
        start: "<rfc version=\"3\"><middle>\n",
        section: "<section><name>Part {number}</name>
<t>{prose} Door {number} <bcp14>MUST</bcp14> stay <em>shut</em>. {prose}</t>
<ul><li>{prose} Vent {number} <bcp14>MUST</bcp14> report its <tt>state</tt>.</li><li>{prose} {prose}</li></ul>
<sourcecode>{prose}</sourcecode></section>
",
        end: "</middle></rfc>\n",
    },
    Syntax {
        name: "AsciiDoc",
        file: "kiln.adoc",
        start: "= Kiln\n",
        section: "
== Part {number}

{prose} Door {number} MUST stay _shut_. {prose}

* {prose} Vent {number} MUST report its `state`.
* {prose} {prose}

----
{prose}
----
",
        end: "",
    },
    Syntax {
        name: "reStructuredText",
        file: "kiln.rst",
        start: "Kiln\n====\n",
        section: "
Part {number}
----------

{prose} Door {number} MUST stay *shut*. {prose}

* {prose} Vent {number} MUST report its ``state``.
* {prose} {prose}

.. code::

   {prose}
",
        end: "",
    },
];

impl Syntax {
    pub fn document(&self) -> String {
        let section = self.section.replace("{prose}", PROSE);
        let numbered =
            (0..BYTES / section.len()).map(|number| section.replace("{number}", &number.to_string()));
        [self.start, &numbered.collect::<String>(), self.end].concat()
    }
}
