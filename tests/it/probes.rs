//! Checks that are expressions over the audited files.

use serde_json::{Value, json};

use crate::project::{NONE, Project, assert_holds, column, list, text};

const CATALOGUE: &str = "catalogue.toml";
const SECRET: &str = "wedged-clay";

/// A project with the check K1, which has these keys, and a folder `shop` to audit.
fn with_check(keys: &str) -> Project {
    let project = Project::watched("A shop MUST have a guide.\n");
    project.configure("[[registry]]\nkind = 'catalogue'\npath = 'catalogue.toml'");
    project.write(CATALOGUE, "[[checks]]\nid = 'K1'\n").ok("accept --new");
    project.write(CATALOGUE, format!("[[checks]]\nid = 'K1'\n{keys}\n"));
    for (name, content) in [
        ("GUIDE.md", "# Guide\r\n\r\nRun `make fire`.\r\n"),
        (".gitignore", "/out\n*.log\n!kept.log\ncache/\n"),
        ("out/built.txt", "built"),
        ("src/.gitignore", "!own.log\n"),
        ("src/[id].ts", "one\ntoken=wedged-clay\n"),
        ("src/picture.png", "token=\0"),
        ("a.json", "\u{FEFF}{\"scripts\": {\"test\": \"jest\"}}"),
        ("a.toml", "[tool.kiln]\ncone = 6\nlit = 2020-01-02\n"),
        ("a.YML", "base: &b {hot: true, cone: '6'}\non: [*b, 1.5, ~]\n"),
    ] {
        project.write(&format!("shop/{name}"), content);
    }
    project
}

fn result(project: &Project) -> Value {
    project.json("audit shop")["results"][0].clone()
}

fn probing(key: &str, expression: &str) -> Project {
    with_check(&format!("{key} = {}", json!(expression)))
}

fn places_and_messages(result: &Value) -> Vec<String> {
    list(&result["findings"])
        .iter()
        .map(|found| ["file", "line", "message"].map(|key| text(&found[key])).join(" "))
        .collect()
}

// mustcov: tests probe-must-answer-audited-files-without-eab5
#[test]
fn each_function_answers_from_the_folder() {
    let truths = [
        "files('**/*.{md,txt}') == ['GUIDE.md']",
        "files(['src', '!**/*.png', '!**/.*']) == ['src/[id].ts'] == files('src/[id].ts')",
        "read('GUIDE.md') == '# Guide\\n\\nRun `make fire`.\\n' and read('absent') == '' and read('out/built.txt')",
        "data('a.json').scripts.test == 'jest' and data('a.toml').tool.kiln.cone == 6",
        "data('a.YML').on == [{'hot': true, 'cone': '6'}, 1.5, none]",
        "not data('absent.json').a.b and 'x' not in data('a.json').absent",
        "grep('*.md', '\\bmake (?<name>\\w+)') | map(attribute='name') | list == ['fire']",
        "grep('**/*', '^token=') | map('string') | list == ['src/[id].ts:2']",
        "exists('out/') and exists('out') and not exists('GUIDE.md/') and not exists('absent')",
        "['out/a', 'a/b.log', 'cache/', 'a/cache/b', 'out/kept.log'] | reject('ignored') | list == []",
        "['src/out', 'kept.log', 'src/own.log', 'cache'] | select('ignored') | list == []",
        "['a1', 'b'] | select('matching', '\\d$') | list == ['a1']",
        "22 is matching('^2') and data('a.json').absent is not matching('')",
        "grep('*.md', '^$') | map(attribute='line') | list == [2]",
        "grep('*.md', '^.') | unique | reject('in', grep('*.md', '^#')) | map(attribute='line') | list == [3]",
        "files('app/[id]') == ['app/[id]/page'] and files('.') == files('**')",
        "grep(files('*.ts'), 'one') | length == 1",
        "data('a.toml').tool.kiln.lit == '2020-01-02' and 'a' not in data('empty.yml')",
        "data('merged.yml').job == {'hot': false, 'cone': '6', 'lid': none}",
    ];
    let checks = truths
        .iter()
        .enumerate()
        .map(|(number, truth)| format!("[[checks]]\nid = 'T{number}'\nrequire = {}\n", json!(truth)));
    let project = with_check(&format!("require = 'true'\n{}", checks.collect::<String>()));
    project.write("shop/app/[id]/page", "").write("shop/app/i", "").write("shop/!a.ts", "one");
    let merged =
        "a: &a {hot: true, cone: !!str 6}\njob:\n  hot: false\n  <<: [*a, {cone: 7, lid: NULL}]\n---\n";
    project.write("shop/merged.yml", merged).write("shop/empty.yml", "");
    assert_holds(&project.ok("audit shop"), &["Score: 20 of 20."]);
}

#[cfg(target_os = "linux")]
#[test]
fn no_file_is_passed_over_for_its_name() {
    use std::os::unix::ffi::OsStrExt;
    let project = probing("forbid", "grep(files('*.c'), 'goto')");
    std::fs::write(project.path("shop").join("a\\b.c"), "goto").unwrap();
    assert_eq!(result(&project)["status"], "fail");
    std::fs::write(project.path("shop").join(std::ffi::OsStr::from_bytes(b"\xFF.c")), "goto").unwrap();
    assert_holds(&text(&result(&project)["reason"]), &["valid Unicode"]);
}

#[test]
fn a_message_does_not_depend_on_which_check_came_first() {
    let project = with_check(
        "require = 'guide and name'\n[[checks]]\nid = 'K2'\nrequire = 'guide'\n\
         [expressions]\nguide = \"read('A' ~ '.md')\"\nname = \"'A.md'\"",
    );
    assert_eq!(
        project.json("audit shop -j 1")["results"][1],
        project.json("audit shop --check K2")["results"][0]
    );
}

// mustcov: tests probe-fails-must-give-place-say-9605
#[test]
fn a_failure_says_where_or_what_was_looked_at() {
    let unmet =
        result(&probing("require", "read('AGENTS.md') or files('*.rs') or 'test' in read('GUIDE.md')"));
    assert_holds(
        &text(&unmet["findings"][0]["message"]),
        &["`AGENTS.md` (absent) and `GUIDE.md`, and there is no file such as `*.rs`"],
    );
    let forbidden =
        "grep('*.md', 'make (?<name>\\w+)') + files('*.toml') + ['.env'] | reject('ignored') | list";
    assert_eq!(
        places_and_messages(&result(&probing("forbid", forbidden))),
        ["GUIDE.md 3 found `fire`", "a.toml null this file does not pass", "null null `.env` (not ignored)"]
    );
}

// mustcov: tests audit-must-not-print-text-probe-bfd9
#[test]
fn no_form_of_an_audit_shows_a_secret() {
    let secret = "read('src/[id].ts') | split('=') | last | trim";
    for expression in [
        "grep('**/*', 'token=.*')".to_owned(),
        "read('src/[id].ts') | lines".to_owned(),
        format!("not read({secret})"),
        format!("read('../' ~ {secret})"),
        format!("grep('*', '(' ~ {secret})"),
        format!("data({secret}) or true"),
        "data('bad.toml')".to_owned(),
        "data('bad.yaml')".to_owned(),
    ] {
        let project = probing("forbid", &expression);
        project
            .write("shop/bad.toml", format!("a = {SECRET}"))
            .write("shop/bad.yaml", format!("a: [{SECRET}"));
        let printed = ["", "--format json", "--format sarif", "-o a.md"]
            .map(|flags| project.exits(1, &format!("audit shop {flags}")));
        assert!(!(printed.concat() + &project.read("a.md")).contains(SECRET), "{expression}");
    }
}

// mustcov: tests be-evaluated-must-be-error-f014
#[test]
fn a_probe_that_fails_is_an_error() {
    let aliases: String = (1..300).map(|level| format!("a{level}: &a{level} [*a{}]\n", level - 1)).collect();
    let doubling: String =
        (1..60).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    for (expression, cause) in [
        ("read('../STANDARD.md')", "leads outside"),
        ("files('../*')", "leads outside"),
        ("exists('/a')", "leads outside"),
        ("ignored('../a')", "leads outside"),
        ("read('.git/config')", "into `.git`"),
        ("read('src')", "it is a folder"),
        ("read('src/picture.png')", "is no text"),
        ("data('GUIDE.md')", "does not end in .json"),
        ("data('bad.json')", "at line 2"),
        ("data('long.json')", "limit of 3000000"),
        ("data('deep.yaml')", "past a limit"),
        ("data('wide.yaml')", "past a limit"),
        ("data('two.yaml')", "has a second document"),
        ("files('.git/hooks/*')", "into `.git`"),
        ("grep('*.md', 'make') | selectattr('text')", "not `text`"),
        ("grep('*.md', 'make') | select('matching', 'GUIDE')", "takes a text"),
        ("grep('*.md', '[é]')", "start it with `(?u)`"),
        ("grep('*', '(')", "is no regular expression"),
        ("files('[')", "is no glob"),
        ("files(7)", "a list of globs"),
        ("grep('long.txt', '.')", "out of fuel"),
        ("1 | no_such_filter", "unknown filter"),
        ("files", "gives no value"),
    ] {
        let project = probing("forbid", expression);
        project.write("shop/bad.json", "{\n,").write("shop/deep.yaml", format!("a0: &a0 1\n{aliases}"));
        project
            .write("shop/wide.yaml", format!("a0: &a0 1\n{doubling}"))
            .write("shop/two.yaml", "a: 1\n---\nb: 2\n");
        project.write("shop/long.json", ",".repeat(3_000_100));
        let result = result(project.write("shop/long.txt", "a".repeat(1_000_001)));
        assert_eq!(result["status"], "error", "{expression}");
        assert_holds(&text(&result["reason"]), &[cause]);
    }
}

// mustcov: tests be-evaluated-must-be-error-f014
#[cfg(unix)]
#[test]
fn no_link_leads_a_probe_out_of_the_folder() {
    for expression in ["read('link')", "read('up/STANDARD.md')", "exists('up/STANDARD.md')"] {
        let project = probing("require", expression);
        std::os::unix::fs::symlink("../STANDARD.md", project.path("shop/link")).unwrap();
        std::os::unix::fs::symlink("..", project.path("shop/up")).unwrap();
        assert_eq!(result(&project)["status"], "error", "{expression}");
    }
}

#[test]
fn check_locates_a_malformed_probe_and_the_audit_does_not_pass_it() {
    let too_long = format!("require = '{}1'", "1+".repeat(2_000));
    for (keys, line, cause) in [
        ("require = '''\nfiles('a')\nand ) 1\n'''", 5, "does not parse"),
        ("require = 'reed(\"a\")'", 3, "did you mean `read`"),
        ("forbid = 'nobody[1:]'", 3, "names `nobody`"),
        ("require = ''", 3, "does not parse"),
        ("require = 'false'\ninstruction = 'Look.'", 4, "would not be run"),
        ("require = 'false'\n[checks.positive]\n'../a' = ''", 4, "no path inside"),
        ("require = 'false'\nforbids = 'true'", 4, "did you mean `forbid`"),
        ("forbid = true", 3, "is no string"),
        (too_long.as_str(), 3, "limit of 4000 bytes"),
        ("require = 'a'\n[expressions]\nb = '1'\na = 'b and a'", 6, "by way of itself"),
        ("require = 'a'\n[expressions]\na = '('", 5, "does not parse"),
        ("require = 'false'\n[expressions]\nread = '1'", 5, "name of a function"),
        ("require = 'false'\npositive = { '../a' = '' }", 4, "no path inside"),
        ("require = 'false'\nnegative = { a.md = '' }", 4, "in quotes"),
    ] {
        let project = with_check(keys);
        let findings = project.json("check")["findings"].clone();
        assert_eq!(column(&findings, "code"), ["invalid-probe"], "{keys}");
        assert_eq!(findings[0]["line"], line, "{keys}");
        assert_holds(&project.exits(1, "check"), &[cause]);
        project.exits(1, "audit shop");
    }
    probing("require", &format!("{}1", "1+".repeat(1_999))).ok("audit shop");
}

// mustcov: tests change-probe-must-reopen-verdicts-cite-2c03
#[test]
fn a_verdict_is_reopened_by_what_its_probe_needs_but_not_by_layout() {
    let project = with_check(
        "require = \"guide | length>9\"\n[expressions]\nguide = 'read(name)'\nname = '\"GUIDE.md\"'\nother = '1'",
    );
    project.ok("set shop -d checked --check K1");
    project.ok("audit shop");
    assert_eq!(project.edit(CATALOGUE, "length>9", "length > 9").edit(CATALOGUE, "'1'", "'2'").codes(), NONE);
    assert_eq!(project.edit(CATALOGUE, "GUIDE.md", "GUIDE .md").codes(), ["changed-check"]);
}

#[test]
fn a_shared_expression_can_be_sliced() {
    let project = with_check("forbid = 'all[1:]'\n[expressions]\nall = \"files('a.{json,toml}')\"");
    assert_eq!(places_and_messages(&result(&project)), ["a.toml null this file does not pass"]);
}

#[test]
fn a_shared_expression_fails_only_those_that_come_to_it() {
    let shared = "\n[expressions]\nbad = \"read('..')\"";
    with_check(&format!("require = 'true or bad'{shared}")).ok("audit shop");
    assert_holds(&with_check(&format!("require = 'not bad'{shared}")).exits(1, "audit shop"), &["in `bad`"]);
}

// mustcov: tests prove-must-run-check-inline-fixtures-b0f9
#[test]
fn a_probe_is_proved_on_each_of_its_fixtures() {
    for (fixtures, expected) in [
        ("positive = [{ a = '' }, { a = '', c = '' }]\nnegative = [{ a = '', b = '' }, {}]", "proved"),
        ("positive = [{ a = '' }, { a = '', b = '' }]\nnegative = { a = '', b = '' }", "silent"),
        ("positive = {}\nnegative = { a = '', b = '' }", "silent"),
        ("positive = { a = '' }\nnegative = [{ a = '', b = '' }, { a = '' }]", "noisy"),
        ("positive = { a = '' }\nnegative = {}", "not-run"),
        ("positive = { a = '' }", "not-run"),
    ] {
        let project = with_check(&format!("when = \"files('a')\"\nrequire = \"files('b')\"\n{fixtures}"));
        assert_eq!(project.json("prove")["proofs"][0]["result"], expected, "{fixtures}");
    }
}

#[test]
fn a_folder_that_is_ignored_whole_does_not_pass() {
    let project = probing("forbid", "grep('**/*', 'token=')");
    assert_eq!(result(project.write(".gitignore", "*\n").write("shop/.gitignore", ""))["status"], "error");
}

#[test]
fn a_key_of_the_projects_own_is_no_misspelt_key_of_a_probe() {
    assert!(
        !with_check("require = 'true'\nformat = 'a'\nweek = 1").codes().contains(&"invalid-probe".to_owned())
    );
}
