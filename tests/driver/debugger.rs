//! `-g`, tried in gdb.
use crate::common::*;
use assert_cmd::Command;

const PROGRAM: &str = "#define TWICE(n) (2 * (n))
int leaf(int n) {
  int m = TWICE(n);
  m += n;
  return m;
}
int middle(int n) {
  return leaf(n) + n;
}
int main(void) {
  return middle(1) - 4;
}
";

#[test]
fn gdb_can_break_step_and_show_the_stack() {
    if lacks("gdb") {
        return;
    }
    let dir = Scratch::new();
    output(&["-g", &dir.write("prog.c", PROGRAM), "-o", &dir.path("prog")]);
    let commands = ["break prog.c:3", "run", "next", "bt", "finish", "continue"]
        .map(|command| ["-ex", command]);
    let run = Command::new("gdb")
        .args(["-batch", "-nx"])
        .args(commands.concat())
        .arg(dir.path("prog"))
        .assert()
        .success();
    let said = String::from_utf8_lossy(&run.get_output().stdout);
    for expected in [
        "3\t  int m",
        "4\t  m += n",
        "in middle (n=1) at",
        "prog.c:8",
        "prog.c:11",
        "exited normally",
    ] {
        assert!(said.contains(expected), "{expected}: {said}");
    }
}

#[test]
fn any_file_name_can_be_described() {
    let dir = Scratch::new();
    assert_eq!(status(&["-g", "-O2", &dir.write("a \"b\\\n.c", PROGRAM)]), 0);
}

/// What `readelf` says of the debugging information in an object that is built with `flags`.
fn described(dir: &Scratch, flags: &[&str]) -> String {
    let source = dir.write("src/prog.c", PROGRAM);
    minic().current_dir(&dir.0).args(flags).args(["-c", &source]).assert().success();
    let dump = ["--debug-dump=info,rawline", &dir.path("prog.o")];
    let run = Command::new("readelf").args(dump).assert().success();
    let said = String::from_utf8_lossy(&run.get_output().stdout);
    said.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_version_of_dwarf_can_be_chosen() {
    let dir = Scratch::new();
    for version in 2..=5 {
        let said = described(&dir, &[&format!("-gdwarf-{version}")]);
        assert!(said.contains(&format!("Version: {version}")) && said.contains("prog.c"), "{said}");
    }
    assert_eq!(described(&dir, &["-gdwarf-4", "-g0"]), "");
    refused("-gdwarf-6", "'-gdwarf-6' is not supported");
}

#[test]
fn the_folder_of_the_build_can_be_kept_from_the_debugger() {
    let dir = Scratch::new();
    let folder = dir.0.to_str().unwrap();
    for (kind, is_mapped) in [("debug", true), ("file", true), ("macro", false)] {
        let said = described(&dir, &["-g", &format!("-f{kind}-prefix-map={folder}=/new")]);
        assert_eq!(said.contains("/new/src"), is_mapped, "{said}");
        assert_eq!(said.contains(folder), !is_mapped, "{said}");
    }
}

/// Builds `text` in each way, gives gdb the `commands`, and expects these words in this order.
#[track_caller]
fn session(text: &str, commands: &str, expected: &[&str]) {
    if lacks("gdb") {
        return;
    }
    let dir = Scratch::new();
    let source = dir.write("prog.c", text);
    for flags in [
        ["-gdwarf-2", "-fstack-protector-all"],
        ["-gdwarf-3", "-Wa,--fatal-warnings"],
        ["-g", "-O0"],
        ["-gdwarf-5", "-fPIC"],
    ] {
        minic().args(flags).args([&source, "-o", &dir.path("prog")]).assert().success();
        let dump = Command::new("readelf").args(["-wi", &dir.path("prog")]).assert().success();
        dump.stderr("");
        let run = Command::new("gdb")
            .args(["-batch", "-nx", &dir.path("prog")])
            .args(commands.split("; ").flat_map(|command| ["-ex", command]))
            .assert();
        let said = String::from_utf8_lossy(&run.get_output().stdout);
        let mut rest = &said[..];
        for words in expected {
            let found = rest.split_once(words);
            (_, rest) = found.unwrap_or_else(|| panic!("{flags:?}: no {words:?} in {said}"));
        }
    }
}

#[test]
fn a_break_at_a_function_stops_at_its_first_statement() {
    session(PROGRAM, "break main; break leaf; run; continue", &["11\t  return", "3\t  int m"]);
    let text = "int main(void) { volatile int a = 0x77; return 0; }";
    session(text, "break main; run; x/i $pc", &["=> ", "$0x77"]);
}

#[test]
fn globals_are_shown_with_their_types() {
    let text = r#"
        struct node { const char *name; struct node *next; struct hidden *rest; };
        struct node last = {"b"}, first = {"a", &last};
        static short grid[2][3] = {{1, 2, 3}, {4, 5, -6}};
        struct __attribute__((packed)) { char c; int a : 3; unsigned long b : 40; _Bool t : 1;
            union { float f; unsigned u; }; } bits = {'x', -2, 1L << 39, 1, {1}};
        long double rax = 2.5;
        int main(void);
        int (*start)(void) = main;
        int main(void) { return grid[0][0]; }"#;
    let expected = [
        r#""b", next = 0x0, rest = 0x0}"#,
        "{{1, 2, 3}, {4, 5, -6}}",
        "{c = 120 'x', a = -2, b = 549755813888, t = true, {f = 1, u = 1065353216}}",
        "= 2.5",
        "(int (*)(void)) 0x",
    ];
    session(text, "break main; run; p *first.next; p grid; p bits; p rax; p start", &expected);
}

#[test]
fn variables_are_shown_in_every_frame_to_the_end_of_their_scope() {
    let text = "struct big { long a, b, c; }; struct pair { int x; float y; };
        int inner(struct big big, struct pair pair, char c, double d) { return 0; }
        int main(int count, char **args) {
            int dead = count + 41, list[3] = {1, 2, 3};
            _Alignas(64) int wide = 64;
            { int gone = 5; }
            for (int i = 7; i < 8; i++)
                inner((struct big){1, 2, 3}, (struct pair){4, 0.5}, 'c', 1.5);
            return 0;
        }";
    let expected = [
        "big = {a = 1, b = 2, c = 3}\npair = {x = 4, y = 0.5}\nc = 99 'c'\nd = 1.5\n",
        "in main (count=1, args=0x",
        "\ni = 7\ndead = 42\nlist = {1, 2, 3}\nwide = 64\n",
        "Value returned is $1 = 0",
    ];
    let commands = "break inner; run; info args; up; info locals; down; finish";
    session(text, commands, &expected);
}

#[test]
fn a_name_means_what_it_does_in_the_source() {
    let text = "int x = 1;
        int main(void) {
            int y = x;
            int x = 2;
            {   y = x;
                int x = 3;
                y = x; }
            return y - 3;
        }";
    let commands = "break main; run; p x; next 2; p x; next 2; p x; next; p x";
    session(text, commands, &["$1 = 1\n", "$2 = 2\n", "$3 = 3\n", "$4 = 2\n"]);
}

#[test]
fn the_warnings_stay_the_same() {
    let run = minic().args(["-g", "int x; x"]).assert().success();
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("'x' is read before"));
}

#[test]
fn a_static_local_is_shown_in_its_block() {
    let text = "int main(void) {
            static int calls = 1;
            {   int other = calls;
                static int calls = 2;
                other = calls; }
            return calls - 1;
        }";
    let commands = "break main; run; p calls; next; p calls; next; info locals";
    session(text, commands, &["$1 = 1\n", "$2 = 2\n", "- 1;\ncalls = 1\n"]);
}

#[test]
fn an_array_is_shown_with_the_length_that_it_was_given() {
    let text = "int corner(int n, int m, int a[n][m]) {
            return a[n - 1][m - 1];
        }
        int main(void) {
            int n = 2, grid[n][n + 1];
            for (int i = 0; i < 6; i++) grid[i / 3][i % 3] = i;
            n = 9;
            return corner(2, 3, grid) - 5;
        }";
    let commands = "break corner; run; p *a; up; p grid";
    session(text, commands, &["$1 = {0, 1, 2}", "$2 = {{0, 1, 2}, {3, 4, 5}}"]);
}

#[test]
fn a_block_need_not_be_entered_at_its_start_or_left_at_its_end() {
    let text = "int pick(int n) {
  switch (n) {
    int chosen;
  case 1:
    chosen = 7;
    { int twice = 2 * chosen;
      return twice; }
  }
  { int other = 3;
    return other; }
}
int main(void) { return pick(1) + pick(2); }
";
    let commands = "break 7; break 10; run; p chosen; p twice; continue; info locals; p $pc != 0";
    session(text, commands, &["$1 = 7\n", "$2 = 14\n", "}\nother = 3\n$3"]);
}

#[test]
fn every_return_passes_the_closing_brace() {
    if lacks("gdb") {
        return;
    }
    let text = "int f(int n) {\n  int r = n * 2;\n  if (n > 1) return r;\n  return -r;\n}\n\
        int main(void) { return f(1) + f(2) - 2; }\n";
    let dir = Scratch::new();
    output(&["-g", &dir.write("prog.c", text), "-o", &dir.path("prog")]);
    let commands = ["break 5", "run", "p r", "continue", "p r", "continue"].map(|it| ["-ex", it]);
    let mut gdb = Command::new("gdb");
    let run = gdb.args(["-batch", "-nx"]).args(commands.concat()).arg(dir.path("prog")).assert();
    let said = String::from_utf8_lossy(&run.get_output().stdout);
    assert!(["$1 = 2", "$2 = 4", "exited normally"].iter().all(|it| said.contains(it)), "{said}");
}
