//! Shows the files to the system's own tools.

use super::relocatable;
use crate::toolbox::x86::debug::{SourceLine, lines};
use crate::toolbox::x86::encode::encode;
use crate::toolbox::x86::frames::{self, Reader};
use crate::toolbox::x86::link::link;
use crate::toolbox::x86::object::tests::{add_all, code_of, compiled, parsed};
use crate::toolbox::x86::object::{Access, Object, Section};
use std::process::Command;

/// What `script` prints in a folder where the file `name` holds `bytes`.
fn tried(name: &str, bytes: &[u8], script: &str) -> String {
    let unique = format!("minic-{}-{:?}", std::process::id(), std::thread::current().id());
    let folder = std::env::temp_dir().join(unique);
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join(name), bytes).unwrap();
    let run = Command::new("sh").args(["-c", script]).current_dir(&folder).output().unwrap();
    std::fs::remove_dir_all(&folder).unwrap();
    assert_eq!(String::from_utf8_lossy(&run.stderr), "");
    String::from_utf8_lossy(&run.stdout).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The same, with the object of the C `text` as `a.o`.
fn with_object(text: &str, script: &str) -> String {
    tried("a.o", &relocatable::write(&compiled(&parsed(text))), script)
}

#[test]
fn objdump_finds_the_code() {
    let said = with_object("int f(void) { return 42; }", "objdump -d -Mintel a.o");
    assert!(said.contains("section .text") && said.contains("mov rdi,0x2a"), "{said}");
}

#[test]
fn the_linker_finds_the_symbols() {
    let text = "int abs(int); static int f(void) { return abs(-42); } int main() { return f(); }";
    let said = with_object(text, "nm -j a.o; cc a.o && ./a.out; echo $?");
    assert_eq!(said, "abs f main 42");
}

#[test]
fn there_can_be_more_sections_than_16_bits_count() {
    let ast = parsed("int main(void) { return 42; }");
    let mut object = Object::new(&ast.globals);
    for _ in 0..70_000 {
        object.add_section(Section::new(".rodata", Access::ReadOnly));
    }
    add_all(&ast, &mut object);
    let said = tried("a.o", &relocatable::write(&object), "cc a.o && ./a.out; echo $?");
    assert_eq!(said, "42");
}

#[test]
fn readelf_follows_the_frame_through_a_function() {
    let ast = parsed("void g(void); void f(void) { g(); }");
    let code = code_of(&ast, &ast.definitions[0]);
    for reader in [Reader::Program, Reader::Debugger] {
        let mut object = compiled(&ast);
        let steps = frames::steps(&code, &encode(&code));
        frames::table(reader, &object, &[(code.global, steps)]).add_to(&mut object);
        let said = tried("a.o", &relocatable::write(&object), "readelf -wF a.o");
        assert!(said.contains("01 rsp+16 c-16 c-8 0000000000000004 rbp+16 c-16 c-8"), "{said}");
    }
}

#[test]
fn each_variable_lies_in_the_section_for_its_kind() {
    let text = "int a[2] = {1, 40}, zero[100]; const int c = 2; int *const p = a + 1;
        int main(void) { return *p + c + zero[99]; }";
    let said = with_object(text, "nm a.o | cut -c18-; cc a.o && ./a.out; echo $?");
    assert_eq!(said, "D a R c T main D p B zero 42");
}

#[test]
fn a_program_is_linked_with_no_linker() {
    let first = parsed("int f(void); void _exit(int); void start(void) { _exit(f()); }");
    let second = parsed("int abs(int), (*p)(int) = abs, z; int f(void) { return p(z - 42); }");
    let program = link(&[compiled(&first), compiled(&second)], "start").unwrap();
    assert_eq!(tried("a.out", &program, "cp a.out b; chmod +x b; ./b; echo $?"), "42");

    let refusal = link(&[compiled(&first)], "start").unwrap_err();
    assert_eq!(refusal.message, "'f' is not defined in the program, in libc or in libm");
    assert_eq!(refusal.culprit.unwrap().object, 0);
}

#[test]
fn readelf_finds_each_line() {
    let ast = parsed("int f(int n) { return n + 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 9; }");
    let mut object = compiled(&ast);
    let id = ast.definitions[0].global;
    let rows = [(0, 1, 7), (4, 1, 6), (50, 2, 900), (51, 1, 8)];
    let rows = rows.map(|(offset, file, line)| (offset, SourceLine { file, line }));
    let steps = lines::steps(rows.into_iter(), object.place(id).size as u32);
    lines::table(&["a.c".into(), "b.h".into()], &[(id, steps)]).add_to(&mut object);
    let script = "readelf -wL a.o | awk '$3 ~ /^0/ && $2 != \"-\" { print $1, $2, $3 }'";
    let said = tried("a.o", &relocatable::write(&object), script);
    assert_eq!(said, "a.c 7 0 a.c 6 0x4 b.h 900 0x32 a.c 8 0x33");
}
