//! What each pass does to a small function, and what it must leave alone.
use crate::common::*;

/// The instructions of the last function in `text`, with `flags`.
fn code(flags: &str, text: &str) -> String {
    let assembly = output(&[flags.split(' ').collect(), vec![text]].concat());
    let function = assembly.rsplit("@function").next().unwrap().split(".size").next().unwrap();
    function.lines().skip(2).map(|line| format!("{}; ", line.trim())).collect()
}

#[test]
fn dead_code_goes_but_effects_stay() {
    let text =
        "int g(void); int f(int a, volatile int *p) { int x = a * a; x = *p + g(); return a; }";
    assert!(code("-O0", text).contains("imul") && code("-O2 -fno-dce", text).contains("imul"));
    let after = code("-fdce", text);
    assert!(
        !after.contains("imul") && after.contains("call g") && after.contains("ptr [rsi]"),
        "{after}"
    );
}

#[test]
fn a_counter_that_only_feeds_itself_is_dead() {
    let text = "int f(int n) { int idle = 0; while (n--) idle += 12345; return n; }";
    assert!(!code("-fdce", text).contains("12345"));
}

/// Each value takes a round of the pass to reach the next variable. A longer chain exhausts it.
#[test]
fn a_long_chain_round_a_loop_stays_alive() {
    for len in [40, 600] {
        let each = |make: fn(u32) -> String| (0..len).map(make).collect::<String>();
        let variables = each(|n| format!("v{n} = 0, "));
        let moves = each(|n| format!("v{n} = v{}; ", n + 1));
        let rounds = format!("for (int i = 0; i < {len}; i++) {{ {moves} }}");
        let text = format!("int {variables} v{len} = 7; {rounds} v0");
        assert_eq!(status(&["-fdce", &text]), 7);
    }
}

#[test]
fn a_copy_is_bypassed_only_while_the_original_stays_the_same() {
    let text = "long f(long a, long c) { long b = a; if (c) c = 2; return c * b + a; }";
    assert!(code("-fcopyprop -fdce", text).len() < code("-fdce", text).len());
    let changed = "int f(int a, int c) { int b = a; while (c--) a++; return b * 10 + a; } int main() { return f(1, 2); }";
    assert_eq!(status(&["-fcopyprop", changed]), 13);
}

#[test]
fn constants_and_identities_fold() {
    assert_eq!(
        code("-ffold -fdce", "int f() { return (1 + 2) * -3; }"),
        "mov rdi, -9; mov rax, rdi; ret; "
    );
    assert_eq!(
        code("-ffold -fdce", "int f(int a) { return 1 * a + (a - a); }"),
        "mov rax, rdi; ret; "
    );
    assert!(code("-O2 -w", "int f() { return 1 / 0; }").contains("div"));
    assert!(code("-O2", "int g(void); int f() { return g() * 0; }").contains(" g; "));
    assert!(code("-O2", "double f(double x) { return x * 0; }").contains("mulsd"));
}

#[test]
fn a_known_variable_becomes_its_constant() {
    let text = "int f(int c) { int n = 4, m = n * n; if (c) n = 5; return m + 1; }";
    assert!(code("-ffold -fdce", text).contains("imul"));
    assert!(code("-fconstprop -ffold -fdce", text).contains(", 17; "));
    assert_eq!(status(&["-O2", "int n = 1; for (int i = 0; i < 3; i++) n *= 2; n"]), 8);
}

#[test]
fn a_constant_is_known_where_all_paths_agree_on_it() {
    let is_known = |body: &str| {
        let text = format!("int g(void); int f(int c) {{ int x = c; {body} return x + 1; }}");
        output(&["opt", &text]).contains("return 5\n")
    };
    assert!(is_known("if (c) x = 4; else x = 4;"));
    assert!(is_known("x = 4; if (c) { if (g()) x = 4; else g(); }"));
    assert!(!is_known("if (c) x = 4; else x = 3;") && !is_known("if (c) x = 4;"));
    assert!(!is_known("if (c) x = 4; else x = 4; while (g()) x++;"));
    assert!(!is_known("switch (c) { case 1: x = 4; break; case 2: x = 4; }"));
}

#[test]
fn a_result_is_reused_until_something_changes() {
    let count = |text: &str, word: &str| code("-fcopyprop -fcse -fdce", text).matches(word).count();
    assert_eq!(count("int f(int a, int b) { return a * b + b * a; }", "imul"), 1);
    assert_eq!(count("int f(int a, int b) { int x = a * b; a++; return x + a * b; }", "imul"), 2);
    assert_eq!(count("long f(long *p) { long x = *p; p[1] = 0; return x + *p; }", "[rdi]"), 1);
    assert_eq!(
        count("long f(long *p, long *q) { long x = *p; *q = 0; return x + *p; }", "[rdi]"),
        2
    );
    assert_eq!(count("long f(volatile long *p) { return *p + *p; }", "[rdi]"), 2);
    assert_eq!(status(&["-O2", "int x = 456; unsigned char c, *p = &c; *p = x; *p == 200"]), 1);
}

#[test]
fn a_sum_that_is_made_again_does_not_hide_what_follows_from_it() {
    let between = "g = 1; ".repeat(14);
    let text = format!(
        "int g; int f(int i, int k) {{ int x = (i - 1) * k; {between} return x + (i - 1) * k; }}"
    );
    assert_eq!(code("-O2", &text).matches("imul").count(), 1);
    let changed = text.replace("return", "i++; return") + " int main() { return f(3, 5); }";
    assert_eq!(status(&["-O2", "-fno-inline", &changed]), 25);
}

#[test]
fn what_both_arms_compute_is_computed_once() {
    let count = |body: &str, operator: &str| {
        let text = format!(
            "volatile int v; int f(int a, int b, int c) {{ int x = 0, y = 0; {body} return x - y; }}"
        );
        output(&["opt", &text]).matches(operator).count()
    };
    assert_eq!(count("if (c) x = a * b; else y = b * a; x ^= a * b;", " * "), 1);
    assert_eq!(count("if (c) x = a * b / c; else y = a * b / c;", " / "), 1);
    assert_eq!(count("if (c) x = a * b; else a++, y = a * b;", " * "), 2);
    assert_eq!(count("if (c) x = a / b; else v = 1, y = a / b;", " / "), 2);
    assert_eq!(count("if (c || v) x = a * b; else y = a * b;", " * "), 2);
}

#[test]
fn constants_and_addresses_become_part_of_an_instruction() {
    let text = "long f(long *p, long i) { return 5 < p[i + 2] ? 7 : 0; }";
    let after = code("-fisel -fdce", text);
    assert!(
        after.contains("[rdi+rsi*8+16]") && after.contains(", 5; ") && !after.contains("add"),
        "{after}"
    );
    assert!(
        !code("-fisel -fdce", "int g(void); int f(int a) { return a % 4 ? g() : 0; }")
            .contains("div")
    );
}

#[test]
fn a_copy_and_a_sum_become_one_lea() {
    let text = "long f(long a, long b) { return (a + b) * a * b; }";
    assert!(code("-O0", text).contains("mov r10, rdi; add r10, rsi; "));
    assert!(code("-fpeephole", text).contains("lea r10, [rdi+rsi]; "));
    assert!(code("-fpeephole", "7").starts_with("mov edi, 7; "));
}

#[test]
fn a_jump_goes_straight_to_its_end() {
    let text = "void f(int *p, int a) { while (*p) { if (a) continue; if (*p > 9) break; --*p; } }";
    assert_eq!(code("-O0", text).matches("jmp").count(), 3);
    assert_eq!(code("-fjumps", text).matches("jmp").count(), 1);
    assert!(code("-fjumps", "void f(void) { a: goto b; b: goto c; c: goto a; }").contains("jmp"));
}

#[test]
fn dense_cases_use_a_table_and_outliers_still_work() {
    let text =
        "int f(int n) { switch (n) { case -2: return 1; case 0 ... 2: return 2; case 3: return 3;
        case 5: return 4; case 6: return 5; case 999: return 6; } return 7; }";
    assert!(code("-ftables", text).contains("jmp qword ptr [rcx+rax*8]"));
    let main = "int main() { return f(-3) == 7 && f(-2) == 1 && f(1) == 2 && f(4) == 7 && f(6) == 5 && f(999) == 6; }";
    assert_eq!(status(&["-ftables", &format!("{text} {main}")]), 1);
}

#[test]
fn a_loop_tests_at_its_bottom() {
    let text = "int f(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += i; return sum; }";
    assert!(code("-fjumps", text).contains("jmp"));
    assert!(!code("-finvert -fjumps", text).contains("jmp"));
}

#[test]
fn division_by_a_constant_needs_no_divide() {
    for ty in ["int", "unsigned", "long", "unsigned long"] {
        assert!(
            !code("-fstrength", &format!("{ty} f({ty} n) {{ return n / 10 + n % 8; }}"))
                .contains("div")
        );
    }
}

#[test]
fn a_longer_function_is_inlined_if_the_program_asks() {
    let body = "n = n * n + 1; ".repeat(15);
    let text = format!("int g(int n) {{ {body} return n; }} int f(int n) {{ return g(g(n)); }}");
    assert!(output(&["-O2", &format!("static {text}")]).contains("call g"));
    assert!(!output(&["-O2", &format!("static inline {text}")]).contains("call g"));
}

#[test]
fn a_body_is_weighed_after_its_constant_arguments_have_decided_its_branches() {
    let calls = |argument: &str| {
        let rest = "n = n * n + 1; ".repeat(20);
        let callee =
            format!("int g(int n, int mode) {{ if (mode == 1) return n; {rest} return n; }}");
        code("-O2", &format!("{callee} int f(int n) {{ return g(n, {argument}) + 1; }}"))
            .contains("call g")
    };
    assert_eq!(["1", "2", "n"].map(calls), [false, true, true]);
}

#[test]
fn a_last_call_of_itself_is_a_loop_unless_another_definition_may_be_meant() {
    let text = "int f(int n) { return n ? f(n - 1) + n : 0; }";
    assert!(!code("-O2", text).contains("call f"));
    assert!(code("-O2 -fPIC", text).contains("call f"));
    assert!(code("-O2", &format!("__attribute__((weak)) {text}")).contains("call f"));
}

#[test]
fn small_functions_are_inlined_and_recursion_is_not() {
    let text = "static int twice(int n) { return n + n; } int f(void) { return twice(4); }";
    assert!(code("-O2", text).contains(", 8; ") && !output(&["-O2", text]).contains("twice"));
    assert!(code("-O2", "int f(int n) { return n ? f(n - 1) ^ 1 : 0; }").contains("call f"));
    assert!(
        code("-O2 -fPIC", "int g(void) { return 1; } int f(void) { return g() + 1; }")
            .contains("call g")
    );
    assert_eq!(
        status(&[
            "-O2",
            "static int g(void) { return 3; } int (*p)(void) = g; int main() { return g() + p(); }"
        ]),
        6
    );
}

#[test]
fn a_variable_whose_address_does_not_escape_gets_a_register() {
    let text = "void g(int *); static void add(int *p, int n) { *p += n; }
        int f(int n) { struct { int sum, count; } s; s.sum = s.count = 0; while (n--) add(&s.sum, n), s.count++; ESCAPE; return s.sum / s.count; }";
    assert!(!code("-O2 -DESCAPE=", text).contains("[rbp"));
    assert!(code("-O2 -DESCAPE=g(&s.sum)", text).contains("[rbp"));
}

#[test]
fn a_copy_of_a_struct_needs_no_memory_but_a_volatile_one_is_made() {
    let text = "struct s { long a[6]; };
        long f(QUALIFIER struct s *p) { struct s x, y; do x = *p; while (!x.a[1]); *p = y = x; return y.a[2]; }";
    assert!(!output(&["opt", "-DQUALIFIER=", text]).contains("[%"));
    let volatile = code("-O2 -DQUALIFIER=volatile", text);
    let (_, from_loop_on) = volatile.split_once(":; ").unwrap();
    assert_eq!(from_loop_on.matches("+40]").count(), 2, "{volatile}");
}

#[test]
fn members_pass_through_inlined_calls_without_being_packed() {
    for ty in ["int", "float", "double"] {
        let text = format!(
            "typedef struct {{ {ty} x, y, z; }} V;
            static V add(V a, V b) {{ return (V){{a.x + b.x, a.y + b.y, a.z + b.z}}; }}
            {ty} f(V *p) {{ V s = *p; while (p++->x) s = add(s, *p); return s.x * s.y * s.z; }}"
        );
        let listing = output(&["opt", &text]);
        assert!(["[%", "<<", ">>", "bits"].iter().all(|it| !listing.contains(it)), "{listing}");
    }
}

#[test]
fn only_so_many_slots_are_promoted() {
    let body = "X ".repeat(5000);
    let each = "-DX=if (n) { struct { int a; } s; s.a = 1; }";
    let listing = output(&["ir", "-fpromote", "-w", each, &format!("void f(int n) {{ {body} }}")]);
    assert!(listing.contains(" size 0 ") && listing.contains(" size 8 "));
}

#[test]
fn a_test_with_a_known_answer_is_skipped() {
    let text = "static int sign(int n) { if (n < 0) return 0; return 1; } int f(int n) { if (sign(n)) return 5; return 6; }";
    assert_eq!(code("-O2 -fno-thread", text).matches("test").count(), 2);
    assert_eq!(code("-O2", text).matches("test").count(), 1);
}

#[test]
fn an_instruction_works_on_memory_directly() {
    assert_eq!(code("-O2", "void f(int *p) { p[1] += 2; }"), "add dword ptr [rdi+4], 2; ret; ");
    assert!(
        code("-O2", "int g(void); int f(unsigned char *p) { return *p > 200 ? g() : 0; }")
            .contains("cmp byte ptr [rdi], -56; ja ")
    );
    assert!(
        code("-O2", "int g(void); int f(short *p) { return *p & 4 ? g() : 0; }")
            .contains("test word ptr [rdi], 4")
    );
    assert!(code("-O2", "double f(double *p, double x) { return x * *p; }").contains(", [rdi]; "));
    assert!(!code("-O2", "void f(volatile int *p) { *p += 2; }").contains("add dword"));
}

#[test]
fn a_small_choice_needs_no_jump() {
    assert!(!code("-O2", "int f(int a, int b) { return a < b ? a : b; }").contains('j'));
    assert!(code("-O2", "int f(int a, int b) { if (a < b) a += 3; return a; }").contains("cmov"));
    let halving = "int f(int a, int b, int m) { if (a < m) a = m + 1; else b = m; return a * b; }";
    assert_eq!(code("-O2", halving).matches("cmov").count(), 2);
    assert!(!code("-O2", "int f(int *p, int a) { return p ? *p : a; }").contains("cmov"));
    assert!(!code("-O2", "int f(int a, int b) { return b ? a / b : 0; }").contains("cmov"));
}

#[test]
fn what_a_loop_does_not_change_moves_out_unless_it_may_trap() {
    let in_loop = |body: &str| {
        let after = code(
            "-O2",
            &format!("void f(int *p, int *q, int a, int b) {{ do {{ {body} }} while (*++p); }}"),
        );
        after.split_once(":; ").unwrap().1.to_owned()
    };
    assert!(!in_loop("*p += a * b;").contains("imul"));
    assert!(in_loop("*p += a * b; a++;").contains("imul"));
    assert!(in_loop("if (*p > 5) *p = a / b;").contains("idiv"));
    assert!(in_loop("*p += *q;").contains("movsxd"));
}

#[test]
fn an_invariant_leaves_every_loop_that_it_can() {
    let loops_entered_before = |product: &str| {
        let text = format!(
            "int f(int n, int a, int b) {{ int s = 0; for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) for (int k = 0; k < n; k++) s += {product} ^ k; return s; }}"
        );
        let listing = output(&["opt", &text]);
        let before = listing.split_once(" * ").unwrap().0;
        before.lines().filter(|line| line.starts_with('L')).count()
    };
    assert_eq!(["a * b", "a * i", "a * j"].map(loops_entered_before), [0, 1, 2]);
}

#[test]
fn only_a_short_loop_with_a_constant_count_is_unrolled() {
    let has_loop = |head: &str| {
        code("-O2", &format!("void f(int *p, int n) {{ {head} p[i] += n; }}")).contains('j')
    };
    assert!(!has_loop("for (int i = 0; i < 4; i++)"));
    assert!(!has_loop("for (int i = 6; i > 0; i -= 3) for (int k = 0; k != 2; k++)"));
    assert!(has_loop("for (int i = 0; i < 400; i++)") && has_loop("for (int i = 0; i < n; i++)"));
}

#[test]
fn an_index_is_extended_in_the_loop_only_if_it_may_wrap() {
    let extends = |head: &str, index: &str| {
        let text = format!("void f(char *p, int a, int n) {{ for (int {head}) p[{index}] = 1; }}");
        code("-O2", &text).split_once(":; ").unwrap().1.contains("movsxd")
    };
    assert!(!extends("i = 1; i < n; i++", "i - 1") && !extends("i = a; i < n; i++", "i + 1"));
    assert!(!extends("i = n; i >= 0; i--", "i") && !extends("i = 0; i < 99; i += 2", "i * 3 + 1"));
    assert!(extends("i = a; i < n; i++", "i - 1") && extends("i = 0; i < n; i++", "i + 2"));
}

#[test]
fn a_counter_that_may_wrap_is_extended_only_when_it_has() {
    for head in ["i = 0; i <= n; i++", "i = 0; i < n; i += 2", "i = a; i >= n; i--"] {
        let text =
            format!("int g(int); void f(int *p, int a, int n) {{ for (int {head}) g(p[i]); }}");
        let ir = output(&["opt", &text]);
        let round = &ir[ir[..ir.find("i*4").unwrap()].rfind("\nL").unwrap()..];
        assert!(!round.contains("convert") && round.contains("hardly"), "{ir}");
    }
}

#[test]
fn a_load_leaves_a_loop_that_stores_only_to_other_objects() {
    let leaves = |start: &str, body: &str| {
        let text = format!(
            "void *malloc(unsigned long), g(void *); short seen, other; static short hidden, shown;
            const short fixed[] = {{1, 2}}; short *leak = &shown; void set(void) {{ hidden++; }}
            void f(long n, long k, char *p, {start} do {{ {body}; }} while (--n); g(0); }}"
        );
        !code("-O2", &text).split_once(":; ").unwrap().1.contains(", word ptr")
    };
    assert!(leaves("short *q) {", "p[n] = hidden") && !leaves("short *q) {", "p[n] = shown"));
    assert!(leaves("short *q) {", "other = seen + n") && !leaves("short *q) {", "p[n] = seen"));
    assert!(leaves("short *q) {", "p[n] = fixed[k]") && !leaves("short *q) {", "p[n] = *q"));
    assert!(leaves("short *q) {", "q[1] = *q + n") && !leaves("short *q) {", "q[n] = *q + n"));
    assert!(leaves("short *restrict q) {", "p[n] = *q"));
    assert!(!leaves("short *restrict q) { g(q);", "p[n] = *q"));
    assert!(!leaves("short *restrict *q) {", "p[n] = *(short *)q"));
    assert!(leaves("short *q) { int *fresh = malloc(n * 4);", "fresh[n] = *q"));
    assert!(leaves("short *q) { short own[9] = {1, 2};", "p[n] = own[k]"));
    assert!(!leaves("short *q) { short own[9]; g(own);", "p[n] = own[k]"));
}

#[test]
fn a_way_out_is_not_part_of_the_loop_though_it_stands_inside() {
    let loads_once = |body: &str| {
        let text = format!(
            "int g(void); int f(int *p, int *q) {{ int s = 0; do {{ {body} }} while (*++p); return s; }}"
        );
        let after = code("-O2", &text);
        let (before_loop, _) = after.split_once(":; ").unwrap();
        before_loop.contains("dword ptr")
    };
    // The call cannot change `*q` for a later round, but a load after it might never have run.
    assert!(loads_once("s += *q; if (s > 9) return g();"));
    assert!(!loads_once("if (*p > 9) return g(); s += *q;"));
}

#[test]
fn a_short_memcpy_is_a_load_and_a_store() {
    let text = "#include <string.h>\nint f(char *p) { int n; memcpy(&n, p, 4); return n; }";
    assert!(!code("-O2", text).contains("call") && !code("-O2", text).contains("rbp-"));
    assert!(code("-O2", &text.replace("4)", "*p)")).contains("call memcpy"));
}

#[test]
fn an_extension_goes_only_if_the_upper_bits_are_known() {
    let extends = |index: &str| {
        code("-O2", &format!("char f(char *t, unsigned char *p, int a) {{ return t[{index}]; }}"))
            .contains("movsxd")
    };
    assert!(!extends("a & 255") && !extends("(p[0] << 8 | p[1]) + 1"));
    assert!(extends("p[0] << 24") && extends("p[0] - 1") && extends("a & -2"));
}

#[test]
fn only_an_exact_reciprocal_replaces_a_floating_division() {
    assert!(code("-O2", "double f(double x) { return x / 4; }").contains("mulsd"));
    assert!(code("-O2", "double f(double x) { return x / 3; }").contains("divsd"));
}

#[test]
fn a_quick_path_saves_no_registers_and_moves_no_parameters() {
    let after = code(
        "-O2",
        "int slow(void); int f(int *p, int n) { if (*p > n) return *p - n; return slow() + n; }",
    );
    assert!(!after.contains("r12") && !after.contains(", rdi; mov r1"), "{after}");
}

#[test]
fn inlined_bodies_share_their_room_in_the_frame() {
    let frame = |calls: usize| {
        let callee = "void use(char *); static void f(void) { char a[200]; use(a); }";
        let text = format!("{callee} void g(void) {{ {} }}", "f();".repeat(calls));
        let listing = output(&["-O2", &text]);
        assert!(!listing.contains("call f"));
        listing.lines().find(|line| line.contains("sub rsp")).unwrap().to_owned()
    };
    assert_eq!(frame(10), frame(1));
}

#[test]
fn attributes_keep_a_call_or_a_function() {
    let listing = |attribute: &str| {
        let callee = format!("__attribute__(({attribute})) static int f(void) {{ return 1; }}");
        output(&["-O2", &format!("{callee} int main(void) {{ return -f(); }}")])
    };
    assert!(listing("noinline").contains("call f"));
    assert!(listing("used").contains("\nf:") && !listing("used").contains("call f"));
    assert!(!listing("hot, optimize(\"-O3\")").contains("\nf:"));
    refused("__attribute__((optimize(\"trapv\"))) void f(void);", "only with a level");
    refused(
        "__attribute__((error(\"no\"))) void f(void);",
        "the attribute 'error' is not supported",
    );
}

#[test]
fn rare_code_moves_behind_the_return() {
    let is_moved = |statement: &str| {
        let text = format!(
            "_Noreturn void die(void); void g(void); \
             void f(int *p, int n) {{ while (n--) {{ if (p[n] < 0) {{ {statement} }} p[n] = 1; }} }}"
        );
        let code = code("-O2 -fno-cmov", &text);
        code.find("ret;").unwrap() < code.find("12345").unwrap()
    };
    assert!(is_moved("*p = 12345; die();"));
    assert!(is_moved("*p = 12345; g();"));
    assert!(is_moved("*p = 12345; break;"));
    assert!(!is_moved("*p = 12345;"));
}

#[test]
fn each_case_of_an_interpreter_jumps_to_the_next() {
    let table_jumps = |flag: &str| {
        output(&["-O2", "-fno-inline", flag, "examples/dispatch.c"]).matches("jmp qword").count()
    };
    assert_eq!(table_jumps("-fno-dispatch"), 1);
    assert_eq!(table_jumps("-fdispatch"), 5);
}

#[test]
fn calls_that_come_last_need_no_stack() {
    let text = "typedef double Step(long, double); Step *volatile steps[2]; long left = 5000000;
        double even(long n, double sum) { if (!n) return sum; return steps[1](n - 1, sum + 1); }
        double odd(long n, double sum) { return steps[0](n - 1, sum); }
        void pong(void); __attribute__((weak)) void ping(void) { if (left--) pong(); }
        __attribute__((weak)) void pong(void) { ping(); }
        int main() { steps[0] = even, steps[1] = odd; ping(); return even(2000000, 0) / 1e5; }";
    assert_eq!(status(&["-O2", text]), 10);
}

#[test]
fn a_call_stays_if_it_needs_the_frame_or_its_result_needs_work() {
    let stays = |text: &str| code("-O2", text).contains("call g");
    assert!(!stays("int g(int); int f(int a) { return g(a + 1); }"));
    assert!(stays("int g(int *); int f(int a) { return g(&a); }"));
    assert!(stays("int *p; int g(void); int f(int a) { p = &a; return g(); }"));
    assert!(stays("int g(int *); int f(int n) { int a[n]; return g(a); }"));
    assert!(stays("int g(int, ...); int f(int a) { return g(a, a, a, a, a, a, a); }"));
    assert!(stays("short g(void); long f(void) { return g(); }"));
    assert!(stays("long double g(void); void f(void) { g(); }"));
    assert!(stays("int g(void); int f(int a) { g(); return a; }"));
}

#[test]
fn the_sign_of_a_float_is_changed_where_it_lies() {
    let code = code("-O2", "double fabs(double); double f(double x) { return -fabs(x); }");
    assert!(code.contains("andps") && code.contains("xorps") && !code.contains("fabs"), "{code}");
}

#[test]
fn a_loop_that_goes_down_is_vectorised_too() {
    let is_vectorised = |body: &str| {
        let text = format!("void f(int *p, int n) {{ for (int i = n; i > 0; i--) {body}; }}");
        code("-O2", &text).contains("movups")
    };
    assert!(is_vectorised("p[i] = p[i - 1]") && !is_vectorised("p[i - 1] = p[i]"));
}

#[test]
fn a_loop_that_steps_pointers_gets_an_index() {
    let is_vectorised = |body: &str| {
        code("-O2", &format!("void f(int *p, int *q, int n) {{ {body}; }}")).contains("movups")
    };
    assert!(is_vectorised("while (n-- > 0) *p++ = 0") && is_vectorised("while (p < q) *p++ = n"));
    assert!(is_vectorised("while (n--) *--p = *--q") && !is_vectorised("while (n--) *p++ = *--q"));
}

#[test]
fn rounds_run_side_by_side_only_if_none_needs_the_one_before() {
    let is_vectorised = |ty: &str, body: &str| {
        let text = format!(
            "int f({ty} *p, {ty} *q, int n, {ty} k) {{ for (int i = 0; i < n; i++) {body}; return k; }}"
        );
        code("-O2", &text).contains("movups")
    };
    assert!(is_vectorised("char", "p[i] = 255 - q[i]") && is_vectorised("float", "p[i] *= k"));
    assert!(is_vectorised("int", "k += p[i] * q[i]") && !is_vectorised("float", "k += p[i]"));
    assert!(is_vectorised("long", "p[i] = p[i + 1]") && !is_vectorised("long", "p[i] = p[i - 1]"));
    assert!(
        !is_vectorised("volatile int", "p[i] = 0") && !is_vectorised("int", "p[i] = k += q[i]")
    );
}

#[test]
fn a_loop_is_copied_only_if_a_test_can_make_it_quicker() {
    let is_copied = |body: &str| {
        let text = format!(
            "void g(void); void f(int *p, int *q, int n, int k) {{ for (int i = 0; i < n; i++) {body}; }}"
        );
        code("-O2", &text) != code("-O2 -fno-version", &text)
    };
    assert!(is_copied("p[i] = *q") && is_copied("p[k + i] = 0") && !is_copied("p[i] = k"));
    assert!(!is_copied("p[p[i]] = *q") && !is_copied("p[i] = *q, g()"));
    assert!(!is_copied("p[i] = *(volatile int *)q") && !is_copied("if (p[i]) p[i] = *q"));
}

#[test]
fn beside_setjmp_code_is_improved_but_memory_is_read_again() {
    let text = "int setjmp(); int f(int a) { int x = 1; setjmp(0); return x + a * (2 + 6); }";
    let code = code("-O2", text);
    assert!(code.contains("shl") && code.contains("], 1; "), "{code}");
}

#[test]
fn the_length_of_a_literal_is_known_after_inlining_too() {
    let size = "long strlen(const char *); static long size(const char *s) { return strlen(s); }";
    let text = format!("{size} int main() {{ return size(\"abc\\0d\") * 10 + strlen(\"\"); }}");
    assert!(!code("-O2", &text).contains("strlen"));
    assert_eq!(status(&["-O2", &text]), 30);
    let text = format!("{size} char s[] = \"abc\"; int main() {{ s[1] = 0; return size(s); }}");
    assert_eq!(status(&["-O2", &text]), 1);
}

#[test]
fn a_loop_over_characters_calls_nothing() {
    let ir = output(&["opt", "--function", "shout", "examples/shout.c"]);
    assert!(!ir[ir.find("\nL").unwrap()..].contains("call"), "{ir}");
}

#[test]
fn the_least_of_two_floats_and_its_index_need_no_jump() {
    let text = "int f(double *p, int n) { double least = 9; int at = 0;
        for (int i = 0; i < n; i++) { double x = p[i]; if (x < least) least = x, at = i; }
        return at; }";
    let code = code("-O2", text);
    assert!(code.contains("minsd") && code.contains("cmova"), "{code}");
}

#[test]
fn a_cursor_in_a_struct_is_loaded_once() {
    let text =
        "struct C { char *s; int at; }; void f(struct C *c) { while (c->s[c->at]) c->at++; }";
    let ir = output(&["opt", text]);
    let round = &ir[ir.find("\nL").unwrap()..];
    assert!(round.contains("[c + 8] = ") && !round.contains("= [c + 8]"), "{ir}");
}

#[test]
fn an_optimised_function_starts_at_a_multiple_of_sixteen() {
    let text = "void f(void) {} void g(void) {} int main() { return (long)g - (long)f; }";
    assert_eq!(status(&["-O2", text]), 16);
    assert_eq!(status(&["-O2", "-fno-align-functions", text]), 1);
}

#[test]
fn a_running_sum_is_not_loaded_again() {
    let ir = output(&["opt", "--function", "accumulate", "examples/accumulate.c"]);
    let (before, round) = ir.split_once("\nL").unwrap();
    assert!(before.contains("i*4 - 4]") && !round.contains("i*4 - 4]"), "{ir}");
}

#[test]
fn a_load_is_reused_past_a_store_that_cannot_reach_it() {
    let loads = |text: &str| output(&["opt", "--function", "f", text]).matches("= [").count();
    let text = "int a[9], b[9]; int f(int i) { b[0] = 1; a[i] = 2; return b[0]; }";
    assert_eq!(loads(text), 0);
    assert_eq!(loads(&format!("{text} int *g(long n) {{ return (int *)n; }}")), 1);
    let private = "int f(int *p, int i) { int a[9]; a[i] = 1; *p = 2; return a[i]; }";
    assert_eq!(loads(&format!("int *g(long n) {{ return (int *)n; }} {private}")), 0);
}

#[test]
fn what_a_branch_mostly_skips_goes_to_the_end() {
    let text = "_Noreturn void die(void); int f(int a) { if (a < 0) die(); return a + 1; }";
    assert!(output(&["opt", text]).contains(" mostly\n"));
    let code = code("-O2", text);
    assert!(code.contains("; jl ") && code.find("ret") < code.find("call die"), "{code}");
}

#[test]
fn a_value_is_found_however_far_back_it_was_made() {
    let filler = "g[0] += a; g[1] ^= g[0]; ".repeat(12);
    let text = format!(
        "long strlen(const char *); volatile int g[2];
        int f(int a) {{ char *s = \"abc\"; int i = 0; {filler} do a += a >> i; while (++i < 3);
        return a + strlen(s); }}"
    );
    assert!(!code("-O2", &text).contains("; j"));
    assert!(!code("-O2", &text.replace("++i < 3", "0")).contains("strlen"));
}

#[test]
fn pointers_and_indices_may_step_side_by_side() {
    for body in ["*a++ += b[i]", "a[i] += b[j++]", "a[i] += b[k++]", "a[k++] = *b++ + 1"] {
        let text = format!(
            "void f(int *a, int *b, int n, int j, long k) {{ for (int i = 0; i < n; i++) {body}; }}"
        );
        assert!(code("-O2", &text).contains("paddd"), "{body}");
    }
}

#[test]
fn a_const_function_is_called_before_the_loop_if_it_is_sure_to_be() {
    let calls_in_loop = |body: &str| {
        let text = format!(
            "int g(int) __attribute__((const)), h(int);
            void f(int *p, int n, int k) {{ for (int i = 0; i < n; i++) {body}; }}"
        );
        let ir = output(&["opt", &text]);
        ir[ir.find("\nL").unwrap()..].contains("call")
    };
    assert!(!calls_in_loop("p[i] += g(k)") && calls_in_loop("p[i] += h(k)"));
    assert!(calls_in_loop("p[i] += g(i)") && calls_in_loop("if (p[i]) p[i] = g(k)"));
}

#[test]
fn a_constant_table_is_read_when_compiling() {
    let divides = |flags: &str, table: &str| {
        let text = format!("{table} int t[] = {{3, 8}}; int f(unsigned n) {{ return n / t[1]; }}");
        code(flags, &text).contains("div")
    };
    assert!(!divides("-O2", "const") && !divides("-O2 -fPIC", "static const"));
    // Each of these may hold something else when the program runs.
    assert!(divides("-O2", "") && divides("-O2", "const volatile"));
    assert!(divides("-O2 -fPIC", "const") && divides("-O2", "__attribute__((weak)) const"));
}

#[test]
fn an_array_that_only_unrolled_loops_index_moves_to_registers() {
    let text = "int f(int n) { int a[3] = {1, 2, 3};
        while (n--) for (int i = 0; i < 3; i++) a[i] += a[2 - i];
        return a[0] ^ a[1]; }";
    let ir = |flag: &str| output(&["ir", "-O2", flag, text]);
    assert!(ir("-fno-unroll").contains("[%a") && !ir("-funroll").contains("[%a"));
}

#[test]
fn a_truth_value_is_tested_where_it_was_made() {
    let helpers = "static _Bool less(int a, int b) { return a < b; }
        static char not_less(int a, int b) { return !less(a, b) ? 1 : 0; } void g(void);";
    for test in ["less(a, b) == 1", "!less(a, b)", "not_less(a, b)", "!!(a < b) != 1"] {
        let after =
            code("-O2 -w", &format!("{helpers} void f(int a, int b) {{ if ({test}) g(); }}"));
        assert!(after.matches("cmp").count() == 1 && !after.contains("set"), "{test}: {after}");
    }
}

#[test]
fn two_bounds_that_are_joined_without_a_branch_become_one_test() {
    for test in ["(c >= 48) & (c <= 57)", "(c < 48) | (c > 57)"] {
        let after = code("-O2", &format!("int f(int c) {{ return {test}; }}"));
        assert_eq!(after.matches("cmp").count(), 1, "{after}");
    }
}

#[test]
fn a_loop_whose_test_was_inlined_is_inverted() {
    let text = "static int is_blank(int c) { return c == 32; }
        char *f(char *p) { while (is_blank(*p)) p++; return p; }";
    assert!(!code("-O2", text).contains("jmp"));
}

#[test]
fn a_value_that_is_copied_byte_by_byte_stays_in_its_register() {
    let text = "long f(double x) { long bits;
        for (int i = 0; i < 8; i++) ((char *)&bits)[i] = ((char *)&x)[i];
        return bits; }";
    let after = code("-O2", text);
    assert!(!after.contains("ptr") && !after.contains("shl"), "{after}");
}

#[test]
fn a_store_goes_if_it_is_overwritten_before_anything_can_read_it() {
    let is_kept = |between: &str| {
        let head = "int g(void); void f(int *p, int *q, volatile int *v)";
        code("-O2", &format!("{head} {{ *p = 12345; {between}; *p = 2; }}")).contains("12345")
    };
    assert!(!is_kept("") && !is_kept("*q = 3") && !is_kept("*q = p[1]"));
    for between in ["p[1] = *q", "g()", "p++", "p = q", "*v = 1", "if (q) return"] {
        assert!(is_kept(between), "{between}");
    }
    assert!(code("-O2", "void f(int *p) { *p = 12345; *(char *)p = 2; }").contains("12345"));
}

#[test]
fn a_value_that_is_stored_byte_by_byte_is_stored_at_once() {
    for (place, shift) in [("i", "i"), ("7 - i", "i"), ("i", "7 - i")] {
        let each = format!("for (int i = 0; i < 8; i++) p[{place}] = x >> 8 * ({shift});");
        let after = code("-O2", &format!("void f(char *p, unsigned long x) {{ {each} }}"));
        assert_eq!(after.matches("[rdi").count(), 1, "{after}");
    }
}

#[test]
fn a_loop_of_a_constant_length_is_unrolled_wherever_it_starts() {
    let loads = |head: &str| {
        let body = format!("int s = 0; for ({head}) s = 3 * s + p[i]; return s;");
        let ir = output(&[
            "ir",
            "-O2",
            "-fno-version",
            &format!("int f(int *p, int x, int y) {{ {body} }}"),
        ]);
        ir.matches("[p ").count()
    };
    assert_eq!(loads("int i = x - 1; i <= x + 1; i++"), 3);
    assert_eq!(loads("long i = x, end = i + 8; i < end; i += 2"), 4);
    assert_eq!(loads("int i = x + 2; i != x; i--"), 2);
    assert_eq!(loads("int i = x; i < y + 3; i++"), 1);
}

#[test]
fn a_base_case_is_tested_before_the_call() {
    let walk = |first: &str| {
        let work = "t->n = t->n * t->n / 3 + 1; ".repeat(12);
        let body = format!("{first} if (!t) return; f(t->l); {work} f(t->r); t->n++;");
        let text = format!(
            "struct t {{ struct t *l, *r; int n; }}; int seen; void f(struct t *t) {{ {body} }}"
        );
        output(&["ir", "-O2", &text]).matches("if ").count()
    };
    assert_eq!(walk(""), 3);
    assert_eq!(walk("seen++;"), 1);
}

#[test]
fn an_arm_that_knows_the_next_state_skips_the_switch() {
    let loads = |arms: &str| {
        let text = format!("void f(char *p, int s) {{ while (*++p) switch (s) {{ {arms} }} }}");
        output(&["ir", "-O2", &text]).matches("= i8 [").count()
    };
    let unknown = loads("case 0: s += 2; break; case 1: s++; break; default: s--;");
    assert_eq!(loads("case 0: s = 1; break; case 1: s = 0; break; default: s--;"), unknown + 2);
}

#[test]
fn a_clamp_takes_no_jump() {
    let clamp = "int f(int x) { int y = x > 40 ? 40 : x < -40 ? -40 : x; return y + 1; }";
    assert_eq!(code("-O2", clamp).matches("cmov").count(), 2);
    let sum = format!("{clamp} int main() {{ return f(99) + 2 * f(-99) + f(60 - 21) + f(7); }}");
    assert_eq!(status(&["-O2", "-fno-inline", &sum]), 11);
}

/// The code of a loop over `i` with this body.
fn lanes_loop(body: &str) -> String {
    let head = "void f(unsigned char *a, unsigned char *b, short *s, int *w, long n)";
    code("-O2", &format!("{head} {{ for (long i = 0; i < n; i++) {{ {body}; }} }}"))
}

#[test]
fn a_loop_over_elements_of_different_sizes_is_vectorised() {
    assert!(lanes_loop("w[i] = a[i] + s[i]").contains("paddd"));
}

#[test]
fn a_choice_between_lanes_uses_the_comparison_s_own_mask() {
    let after = lanes_loop("int x = w[i]; w[i] = x > 9 ? 9 : x");
    assert!(after.contains("pcmpgtd") && !after.contains("pcmpeqd"), "{after}");
}

#[test]
fn lanes_have_sixteen_bits_where_no_more_matter() {
    assert!(lanes_loop("a[i] = (a[i] * b[i] + 300 * b[i]) >> 8").contains("pmullw"));
    assert!(lanes_loop("int d = a[i] - b[i]; s[i] = d > 9 ? 9 : d").contains("pcmpgtw"));
    assert!(!lanes_loop("a[i] = (a[i] * b[i] + 300 * b[i]) >> 9").contains("pmullw"));
}

#[test]
fn what_a_choice_had_crowded_out_leaves_the_loop_afterwards() {
    let body = "int d = a[i] - b[i]; s[i] = d > 9 ? 9 : d < -9 ? -9 : d;";
    let arrays = "unsigned char a[99], b[99]; short s[99];";
    let text = format!("{arrays} void f(int n) {{ for (int i = 0; i < n; i++) {{ {body} }} }}");
    assert!(code("-O2", &text).contains("pcmpgtw"));
}

#[test]
fn a_long_function_has_all_its_structs_promoted() {
    let uses = "if (*p) *p++ = make(n++).b; ".repeat(700);
    let make =
        "struct s { int a, b; }; static struct s make(int n) { struct s it = {0, n}; return it; }";
    let ir = output(&["ir", "-O2", &format!("{make} void f(int *p, int n) {{ {uses} }}")]);
    assert!(!ir.contains("[%") && !ir.contains("call"));
}

#[test]
fn the_upper_half_of_a_word_needs_no_extension() {
    let extends = |places: u32| {
        let text = format!("long f(unsigned long x) {{ return (unsigned)(x >> {places}); }}");
        output(&["ir", "-O2", &text]).contains("convert")
    };
    assert!(!extends(32) && !extends(40) && extends(31));
}

#[test]
fn only_a_crowded_block_has_its_variables_split() {
    let is_split = |count: usize| {
        let each =
            |text: &str| (0..count).map(|n| text.replace('@', &n.to_string())).collect::<String>();
        let round = each("v@ += n; v@ ^= n; v@ *= n; ");
        let body = format!(
            "int {} s; while (n--) {{ {round} }} return {} 0;",
            each("v@ = n, "),
            each("v@ + ")
        );
        output(&["ir", "-O2", "-w", &format!("int f(int n) {{ {body} }}")]).contains("v0.2 =")
    };
    assert!(is_split(9) && !is_split(8));
}
