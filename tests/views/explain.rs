//! `minic explain`: the data that the page is given.
use crate::common::*;

const PROGRAM: &str = "int f(int a) {\n  int b = 2 * 3;\n  return a / b + a;\n}\nint g(void) {}\n";

/// The JSON in the page for `args`.
fn data(args: &[&str]) -> String {
    let page = output(&[&["explain"], args].concat());
    let rest = page.split_once(r#"id="data">"#).unwrap().1;
    rest.split_once("</script>").unwrap().0.into()
}

/// Each object in the array that follows the first `key`, without its braces.
fn objects<'a>(data: &'a str, key: &str) -> Vec<&'a str> {
    let rest = data.split_once(&format!("\"{key}\":[{{")).unwrap().1;
    rest.split_once("}]").unwrap().0.split("},{").collect()
}

#[test]
fn the_assembly_is_the_compilers_own_and_is_linked_to_source_and_ir() {
    for level in ["-O0", "-O2"] {
        let data = data(&[level, PROGRAM]);
        let lines = objects(&data, "asm");
        let texts: Vec<&str> = lines.iter().map(|line| line.split('"').nth(3).unwrap()).collect();
        assert!(output(&[level, PROGRAM]).contains(&texts.join("\n")), "{texts:?}");
        let rows = objects(&data, "rows");
        let (ret, row) = (lines.iter().find(|line| line.contains("  ret")), rows.len() - 1);
        let start = format!(r#""text":"  ret","source":2,"row":{row},"bytes":"c3""#);
        assert!(ret.unwrap().starts_with(&start), "{ret:?}");
        assert!(rows[row].starts_with(r#""text":"return t."#) && rows[row].contains(r#"ce":2,"#));
        assert_eq!(objects(&data, "source")[2], r#""text":"  return a / b + a;","number":3"#);
    }
}

#[test]
fn the_legend_is_that_of_the_allocator_that_ran() {
    let rules = [
        ("priority", "the short-lived first"),
        ("colouring", "leaves the graph"),
        ("linear-scan", "the last to end is spilled"),
    ];
    for (allocator, _) in rules {
        let page = output(&["explain", "--allocator", allocator, PROGRAM]);
        for (owner, rule) in rules {
            assert_eq!(page.contains(rule), owner == allocator, "{allocator}: {rule}");
        }
    }
}

#[test]
fn the_passes_run_unless_they_are_declined() {
    let removed = r#"{"text":"b = 2 * 3","source":1,"change":"removed"}"#;
    assert!(data(&[PROGRAM]).contains(removed));
    assert_eq!(data(&["-O0", PROGRAM]).matches(r#""pass":"#).count(), 2, "gen_ir, for f and g");
    assert!(!data(&["--function", "g", PROGRAM]).contains(r#""name":"f""#));
}

#[test]
fn a_spill_comes_with_its_range_and_its_rival() {
    let data = data(&["-O0", "--regs", "1", "int f(int a, int b) { return a * a + b; }"]);
    let spilled = data.split_once(r#"{"name":"b","#).unwrap().1.split_once('}').unwrap().0;
    assert!(spilled.contains("lost rdi to "), "{spilled}");
    assert!(spilled.contains(r#""isSpilled":true,"spans":[[0,3]],"rivals":["#), "{spilled}");
}

#[test]
fn the_source_stays_text_and_the_page_needs_nothing_else() {
    let dir = Scratch::new();
    let text = b"int main(void) { return *\"</script><!--<script>\\\\\"; } // {script}\t\xff\x01";
    let file = dir.write("<b>.c", text);
    minic().args(["explain", &file, "-o", &dir.path("page.html")]).assert().success().stdout("");
    let page = std::fs::read_to_string(dir.path("page.html")).unwrap();
    let line = r#"*\"\u003c/script>\u003c!--\u003cscript>\\\\\"; } // {script}\u0009"#;
    assert!(page.contains(&format!("{line}\u{fffd}\\u0001\"")) && page.contains("\\u003cb>.c"));
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(["src=", "href=", "url(", "://"].iter().all(|outside| !page.contains(outside)));
}

#[test]
fn a_failure_writes_no_page() {
    let dir = Scratch::new();
    let empty = dir.write("empty.c", "int x;");
    for (input, message) in [("1 +", "expected an expression"), (&empty, "no function")] {
        let run = minic().args(["explain", input, "-o", &dir.path("page.html")]).assert();
        run.code(1).stderr(predicates::str::contains(message));
        assert!(!dir.0.join("page.html").exists());
    }
}

#[test]
fn a_large_input_needs_a_function_to_be_chosen() {
    let dir = Scratch::new();
    let function = |number| format!("int f{number}(int a) {{ return a * a + {number}; }}\n");
    let file = dir.write("large.c", (0..5000).map(function).collect::<String>());
    let run = minic().args(["explain", &file]).assert().code(1).stdout("");
    run.stderr(predicates::str::contains("holds 20000; choose one, as with --function f4999"));
    assert!(data(&["-O0", "--function", "f7", &file]).contains(r#""name":"f7""#));
}

#[test]
fn of_a_long_file_only_the_lines_with_code_are_shown() {
    let dir = Scratch::new();
    let padding = "// Nothing to see.\n".repeat(20_000);
    let file = dir.write("long.c", format!("{padding}{PROGRAM}{padding}"));
    let data = data(&["--function", "f", &file]);
    let lines = objects(&data, "source");
    assert_eq!(lines[0], r#""text":"int f(int a) {","number":20001"#);
    assert_eq!(lines[2], r#""text":"  return a / b + a;","number":20003"#);
    assert!(lines.len() <= 4, "{lines:?}");
}

#[test]
fn each_instruction_says_what_it_does() {
    let data_of_one = data(&["-O0", "int g; int f(int *p) { return *p < g ? *p * 7 : 0; }"]);
    for sentence in [
        "Copies the memory at g into r10, and fills the upper bits with its sign.",
        "if the flags say greater or equal.",
        "Pops the return address, and goes back there.",
    ] {
        assert!(data_of_one.contains(sentence), "{sentence}: {data_of_one}");
    }
    for file in ["tests/c/long_double.c", "tests/c/loops.c", "tests/c/floats.c"] {
        let data = data(&[file]);
        assert_eq!(data.matches("\"says\":").count(), data.matches("\"bytes\":").count(), "{file}");
    }
}

#[test]
fn each_stage_is_linked_to_the_source() {
    for (stage, line) in [
        ("tokens", r#""2:11    Number  2","parts":[{"source":1}]"#),
        ("tree", r#"Div : int","parts":[{"source":2}]"#),
        ("parser", r#"take return","parts":[{"source":2}]"#),
        ("ssa", r#"a / 6","parts":[{"source":2}]"#),
        ("dominators", r#"B0 : {}","parts":[{"source":0},{"source":2}]"#),
        ("live", r#"B0     {}   {a}","parts":[{"source":0},{"source":2}]"#),
        ("scopes", r#"2:7","parts":[{"source":1}]"#),
    ] {
        let data = output(&["explain", "--json", "-fno-strength", "--stages", stage, PROGRAM]);
        assert!(data.contains(line), "{stage}: {}", data.split_once("\"stages\"").unwrap().1);
    }
}

#[test]
fn any_compiler_s_assembly_says_what_it_does() {
    let dir = Scratch::new();
    let text =
        "main: movsbl -4(%rbp,%rax,8), %edx\n subq $16, %rsp\n setl %ah\n idivl %edi\n jne main\n";
    let data = output(&["explain", "--json", &dir.write("a.s", text)]);
    for sentence in [
        "Copies the memory at rbp+rax*8-4 into edx, and fills the upper bits with its sign.",
        "Subtracts 16 from rsp.",
        "Divides edx:eax by edi. The quotient goes to eax, and the remainder to edx.",
        "Sets ah to 1 if the flags say less, and else to 0.",
        "Goes to main if the flags say anything but equal (or zero).",
    ] {
        assert!(data.contains(sentence), "{sentence}: {data}");
    }
}
