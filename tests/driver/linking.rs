//! Programs of several files, some of them built by the system's compiler.
use crate::common::*;

#[test]
fn an_inline_function_may_be_defined_in_every_file() {
    let dir = Scratch::new();
    let header = "inline int twice(int n) { return 2 * n; }
        int missing(void); static inline int a(void) { return missing(); } static inline int b(void) { return a(); }";
    let one = dir.write(
        "one.c",
        format!("{header} extern int twice(int); int one(void) {{ return twice(1); }}"),
    );
    let two = dir.write(
        "two.c",
        format!("{header} int one(void); int main(void) {{ return one() + twice(2); }}"),
    );
    assert_eq!(status(&[&one, &two]), 6);
}

/// Builds `text` with the system's compiler and `flags`, and returns the product's path.
fn by_cc(dir: &Scratch, name: &str, flags: &[&str], text: &str) -> String {
    let source = dir.write("by_cc.c", text);
    assert_cmd::Command::new("cc")
        .args([&source, "-o", &dir.path(name)])
        .args(flags)
        .assert()
        .success();
    dir.path(name)
}

#[test]
fn a_name_like_a_register_can_come_from_another_file() {
    let dir = Scratch::new();
    let other = by_cc(&dir, "other.o", &["-c"], "int si = 3; int mod(void) { return 4; }");
    let main = "extern int si; int mod(void), unused(void), rax(void); int (*p)(void) = mod; int main() { return si + mod() + p(); }";
    assert_eq!(status(&[&dir.write("main.c", main), &other]), 11);
}

#[test]
fn shared_libraries_mix_with_the_system_compilers() {
    let dir = Scratch::new();
    let library = "int count = 1, *where = &count; static int own = 2; int bump(void) { return ++count + own; }";
    let program = "extern int count, *where; int bump(void); int main(void) { count = 10; return bump() + count + (where == &count); }";
    let ours = dir.path("ours.so");
    output(&["-O2", "-fPIC", "-shared", &dir.write("library.c", library), "-o", &ours]);
    assert_cmd::Command::new(by_cc(&dir, "theirs", &[&ours], program)).assert().code(25);
    let theirs = by_cc(&dir, "theirs.so", &["-fPIC", "-shared"], library);
    assert_eq!(status(&[&dir.write("main.c", program), &theirs]), 25);
}

#[test]
fn the_maths_library_need_not_be_named() {
    assert_eq!(status(&["double fabs(double), x = -3; fabs(x)"]), 3);
}

/// Checks that the member `path` of a `record` reaches a function that the system's compiler built.
fn arrives(declarations: &str, record: &str, path: &str) {
    let dir = Scratch::new();
    let heading = format!("{declarations} int get({record} r)");
    let callee =
        by_cc(&dir, "get.o", &["-c", "-Wno-psabi"], &format!("{heading} {{ return r{path}; }}"));
    let main = format!("{heading}; int main() {{ return get(({record}){{{path} = 42}}); }}");
    assert_eq!(status(&[&main, &callee]), 42);
}

#[test]
fn an_array_travels_as_its_first_element_does() {
    let types = "struct s { struct __attribute__((packed)) { int n; char c; } a[2]; };";
    arrives(types, "struct s", ".a[1].n");
}

#[test]
fn any_bit_field_makes_a_union_travel_as_an_integer() {
    arrives("union u { long : 0; double d; };", "union u", ".d");
}

/// The symbols that a shared library of this text exports.
fn exported(options: &[&str], text: &str) -> String {
    let dir = Scratch::new();
    let (source, library) = (dir.write("a.c", text), dir.path("a.so"));
    minic()
        .args(["cc", "-fPIC", "-shared", &source, "-o", &library])
        .args(options)
        .assert()
        .success();
    let mut nm = assert_cmd::Command::new("nm");
    let listed = nm.args(["-D", "--defined-only", "-j", &library]).output().unwrap().stdout;
    String::from_utf8(listed).unwrap().replace('\n', " ")
}

#[test]
fn a_library_keeps_what_is_hidden_to_itself() {
    let text = r#"__attribute__((visibility("hidden"))) int a(void); int a(void) { return 1; }
        __attribute__((visibility("default"))) int b = 2;
        __attribute__((visibility("protected"))) int c(void) { return a() + b; }
        int d; extern int puts(const char *); int e(void) { return puts("") + d; }"#;
    assert_eq!(exported(&[], text), "b c d e ");
    assert_eq!(exported(&["-O2", "-fvisibility=hidden"], text), "b c ");
}

#[test]
fn a_pragma_sets_the_visibility_of_what_follows() {
    let text = "int a;\n#pragma GCC visibility push(hidden)\nextern int b;\n\
        #pragma GCC visibility push(default)\nint c;\n#pragma GCC visibility pop\nint d;\n\
        #pragma GCC visibility pop\nint b, e;";
    assert_eq!(exported(&[], text), "a c e ");
    assert_eq!(exported(&["-fvisibility=hidden"], text), "c ");
    let dir = Scratch::new();
    let preprocessed = dir.write("a.i", output(&["-E", &dir.write("a.c", text)]));
    assert_eq!(output(&[&preprocessed]), output(&[&dir.path("a.c")]));
}

#[test]
fn a_global_named_like_a_register_can_be_replaced_like_any_other() {
    let dir = Scratch::new();
    let library = "int flags = 1, ip = 2, *p = &flags; int get(void) { return *p + flags + ip; }";
    let (source, assembly) = (dir.write("a.c", library), dir.path("a.s"));
    minic().args(["-fPIC", &source, "-o", &assembly]).assert().success();
    for assembler in ["gcc", "clang"].into_iter().filter(|tool| !lacks(tool)) {
        let mut build = assert_cmd::Command::new(assembler);
        build.args(["-shared", &assembly, "-o", &dir.path("a.so")]).assert().success();
        let main = "int flags = 10; int get(void); int main(void) { return get(); }";
        assert_eq!(status(&[main, &dir.path("a.so")]), 22, "{assembler}");
    }
}

#[test]
fn without_builtins_a_library_function_can_be_mocked() {
    let dir = Scratch::new();
    let main = dir.write("main.c", "int abs(int); int main(int n, char **v) { return abs(-n); }");
    let mock = dir.write("mock.c", "int abs(int x) { return 42; }");
    assert_eq!(status(&["-O2", "-fno-builtin", &main, &mock]), 42);
    assert_eq!(status(&["-O2", "-fno-builtin-abs", &main, &mock]), 42);
    assert_eq!(status(&["-O2", "-fno-builtin-memcpy", &main, &mock]), 1);
}

#[test]
fn with_a_section_for_each_global_the_linker_drops_the_unused() {
    let text = "void missing(int); void (*hook)(int) = missing; int kept = 2;
        void unused(int n) { switch (n) { case 1: missing(7); case 2: missing(5);
            case 3: missing(3); case 4: missing(1); case 5: missing(9); case 6: missing(2); } }
        int main(void) { return kept + (long)main % 64; }";
    let options =
        ["-ffunction-sections", "-fdata-sections", "-falign-functions=64", "-Wl,--gc-sections"];
    for level in ["-O0", "-O2", "-g"] {
        assert_eq!(status(&[&options[..], &[level, text]].concat()), 2);
    }
}

#[test]
fn before_c99_extern_inline_defines_no_symbol_and_plain_inline_does() {
    let text = "extern inline int a(void) { return 1; } inline int b(void) { return a(); }
        extern inline int c(void) { return 2; } int c(void) { return 3; }
        static inline int d(void) { return 4; }";
    assert_eq!(exported(&["-std=gnu89"], text), "b c ");
    assert_eq!(exported(&["-std=c11", "-fgnu89-inline"], text), "b c ");
    assert_eq!(
        exported(&[], &text.replace("inline", "inline __attribute__((gnu_inline))")),
        "b c "
    );
    let forced = "extern inline __attribute__((always_inline)) int f(void) { return 5; }";
    assert_eq!(status(&["-std=gnu89", &format!("{forced} int main(void) {{ return f(); }}")]), 5);
}

#[test]
fn an_inline_definition_does_not_displace_the_external_one() {
    let dir = Scratch::new();
    let offer = "inline int f(void) { return 1; }";
    let pointer = dir.write("pointer.c", format!("{offer} int (*p)(void) = f;"));
    let caller = dir.write("caller.c", format!("{offer} int g(void) {{ return f(); }}"));
    let main = "int f(void); extern int (*p)(void); int main(void) { return 10 * (p == f) + f(); }";
    let (main, real) = (dir.write("main.c", main), "int f(void) { return 2; }");
    let library = by_cc(&dir, "real.so", &["-fPIC", "-shared"], real);
    for level in ["-O0", "-O2"] {
        assert_eq!(status(&[level, &pointer, &caller, &main, &library]), 12);
        assert_eq!(exported(&[level], &format!("{offer} int g(void) {{ return f(); }}")), "g ");
        assert_eq!(status(&[level, &format!("{offer} int main(void) {{ return f(); }}")]), 1);
    }
    minic().args(["run", &pointer, &caller, &main, &dir.write("real.c", real)]).assert().code(12);
}

#[test]
fn a_name_that_its_user_hides_is_not_exported() {
    let dir = Scratch::new();
    let other = by_cc(&dir, "other.o", &["-c", "-fPIC"], "int a, c, d; int b(void) { return 1; }");
    let text = "extern int d;\n#pragma GCC visibility push(hidden)\n\
        extern int a, b(void), c, unused, dead(void);\n#pragma GCC visibility pop\n\
        int *p = &c; int outer(void) { if (0) dead(); return a + b() + d; }";
    for option in ["-O0", "-O2", "-Wa,--noexecstack"] {
        assert_eq!(exported(&[option, &other], text), "d outer p ");
    }
    assert_eq!(exported(&["-fvisibility=hidden", &other], text), "d ");
}

#[test]
fn the_linker_is_given_the_real_name_of_its_product() {
    let dir = Scratch::new();
    dir.write("t.c", "int f(void) { return 1; }");
    dir.write("lib/libt.so", "old");
    let reports = "-Wl,--default-symver,-Map=t.map,--dependency-file=t.dep";
    let mut link = minic();
    link.current_dir(&dir.0).args(["cc", "-shared", "t.c", reports, "-o", "lib/libt.so"]);
    link.assert().success();
    let text = |name| std::fs::read_to_string(dir.path(name)).unwrap();
    assert!(text("t.map").contains("OUTPUT(lib/libt.so "));
    assert!(text("t.dep").starts_with("lib/libt.so:"));
    let mut nm = assert_cmd::Command::new("nm");
    nm.args(["-D", &dir.path("lib/libt.so")])
        .assert()
        .stdout(predicates::str::contains("f@@libt.so"));
    assert_eq!(std::fs::read_dir(dir.path("lib")).unwrap().count(), 1);
}

#[test]
fn thread_locals_link_with_the_system_compiler_s_in_both_directions() {
    let dir = Scratch::new();
    let owner = "__thread int si = 3, zeros[9]; static _Thread_local char own = 1;
        int bump(void) { static __thread int calls; return ++si + own + calls++ + zeros[8]; }";
    let user = "#include <pthread.h>\nextern __thread int si; int bump(void), seen;
        void *other(void *p) { seen = bump(); return p; }
        int main(void) { pthread_t t; si = 10; bump(); pthread_create(&t, 0, other, 0);
          pthread_join(t, 0); return seen + bump(); }";
    let [owner_c, user_c] =
        [("owner.c", owner), ("user.c", user)].map(|(name, it)| dir.write(name, it));
    for (name, flags) in [("a.o", &["-c"][..]), ("b.so", &["-fPIC", "-shared"]), ("c.s", &["-S"])] {
        let ours = dir.path(name);
        output(&[flags, &["-O2", "-g", &owner_c, "-o", &ours]].concat());
        assert_cmd::Command::new(by_cc(&dir, "theirs", &[&ours], user)).assert().code(19);
        let theirs = by_cc(&dir, name, flags, owner);
        assert_eq!(status(&["-g", &user_c, &theirs]), 19, "{name}");
    }
    assert_eq!(status(&["-static", &owner_c, &user_c]), 19);
    assert_eq!(output(&["run", "static _Thread_local int n = 41; ++n"]), "42\n");
    refused("int f(void) { _Thread_local int n; }", "only a global or a static variable");
    refused("__thread int n; int *p = &n; int main(void) {}", "constant");
    refused("__thread int n; extern int n; int main(void) {}", "thread-local in one declaration");
}
