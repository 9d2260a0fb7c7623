//! What `minic ir` prints for integer code reads back, and means the same.
use crate::common::*;

/// Checks that the text of `program`, before and after the passes, still exits with `expected`.
fn reads_back(program: &str, expected: i32) {
    let dir = Scratch::new();
    for (printed, compiled) in [("-O0", "-O0"), ("-O0", "-O2"), ("-O2", "-O0")] {
        let file = dir.write("a.tac", output(&["ir", printed, program]));
        assert_eq!(status(&[compiled, &file]), expected, "{program} {printed} {compiled}");
        minic().args(["run", compiled, &file]).assert().code(expected);
    }
}

#[test]
fn functions_and_calls_read_back() {
    reads_back(
        "int abs(int);
        long eight(int a, int b, char c, long d, int e, int f, int g, long h) { return c + d + h; }
        int fib(int call) { return call < 2 ? call : fib(call - 1) + fib(call - 2); }
        int main() { int t1, t; for (t1 = t = 0; t < 3; t++) { int t = fib(10); t1 += t; }
            return t1 + eight(1, 2, -3, 1L << 40, 5, 6, 7, -(1L << 40)) + abs(-8); }",
        170,
    );
}

#[test]
fn widths_and_signs_read_back() {
    reads_back(
        "int f(signed char c, unsigned short s, unsigned u, long i64, unsigned long big) {
            c += 200; s *= s;
            return (c == -55) + (s == 1) + (u / 2 > 2000000000) + (u >> 31) + (i64 - 1 < -5000000000)
                + (big % 10 == 5) + (big > 9223372036854775808u) + ((int)u >> 31 == -1)
                + (-i64 == 5000000000) + (~u == 0) + ((char)0x1234567890 < 0); }
        int main() { return f(1, 65535, 4294967295u, -5000000000, -1); }",
        11,
    );
}

#[test]
fn a_switch_reads_back() {
    reads_back(
        "int f(int n) { switch (n) { int x; case -1: x = 1; return x; case 2 ... 4: n++; case 9: return n; }
            return 50; }
        int main() { return f(-1) + f(3) + f(9) + f(5); }",
        64,
    );
}

#[test]
fn memory_and_data_read_back() {
    for name in ["integers", "pointers", "switch", "designators", "bit_fields", "names"] {
        reads_back(&format!("tests/c/{name}.c"), 0);
    }
}

#[test]
fn what_cannot_be_read_back_is_refused() {
    let floats = output(&["ir", "double half(double x) { return x / 2; }"]);
    let run = minic().args(["-x", "tac", "-"]).write_stdin(floats).assert().code(1);
    run.stderr(predicates::str::contains("<stdin>:1:15: error: floating-point code"));
}

#[test]
fn a_jump_table_reads_back() {
    let program =
        "int f(int n) { switch (n) { case 1: return 7; case 2: return 3; case 3: return 9;
            case 4: return 1; case 6: return 8; case 900: return 20; } return 50; }
        int main() { return f(1) + f(5) + f(6) + f(900); }";
    assert!(output(&["opt", "--trace", program]).contains("== f: tables =="));
    assert!(output(&["opt", program]).contains(", table 1 to 6\n"));
    reads_back(program, 85);
    let sparse = "L: switch x, 1: L, 2: L, 3: L, 4: L, 900: L, default: L, table 1 to 900";
    let run = minic().args(["ir", "-x", "tac", "-"]).write_stdin(sparse).assert().code(1);
    run.stderr(predicates::str::contains("too far apart for a table"));
}

#[test]
fn a_rotation_reads_back() {
    let program = "unsigned x = 0x90000001; unsigned long y = 3; int n = 63;
        int main() { return (x << 4 | x >> 28) + (y >> n | y << 64 - n); }";
    assert_eq!(output(&["opt", program]).matches("rotate(").count(), 2);
    reads_back(program, 31);
}

#[test]
fn a_byte_swap_reads_back() {
    let program = "unsigned char b[] = {1, 2}; int main() { return (b[0] << 8 | b[1]) - 200; }";
    assert!(output(&["opt", program]).contains("i64 swap("));
    reads_back(program, 58);
}

#[test]
fn a_division_by_a_constant_reads_back() {
    let program =
        "unsigned long n = -1; int m = -75; int main() { return n % 10 + n / 7 % 3 - m / 7; }";
    assert!(output(&["opt", program]).contains("u64 mulhigh("));
    reads_back(program, 17);
}

#[test]
fn the_views_cope_with_a_function_that_inlining_removed() {
    let program = "static int twice(int n) { n += n; return n; }
        int g = 5; int main() { int n = twice(g); return twice(n + 1) + n; }";
    reads_back(program, 32);
    assert!(output(&["opt", "--trace", program]).contains("== twice: after ==\n  # gone"));
    for view in ["ir", "opt", "alloc", "explain"] {
        let run = minic().args([view, "-O", "--function", "twice", program]).assert().code(1);
        run.stderr(predicates::str::contains("-fno-inline keeps it"));
    }
}

#[test]
fn a_conditional_move_reads_no_unwritten_temporary() {
    let code = "function f(a):\nif a > 0 goto L0\nt.0 = a + 1\nL0:\nreturn a\n";
    let run =
        minic().args(["opt", "--passes", "cmov", "-x", "tac", "-"]).write_stdin(code).assert();
    run.success().stdout(code);
}

#[test]
fn a_conditional_move_reads_back() {
    let program = "long pick(long a, long b) { return a < b ? 1L << 40 : b; }
        long g = 3; int main() { return (pick(g, 4) >> 38) + pick(g, 2); }";
    assert!(output(&["opt", program]).contains(" ? "));
    reads_back(program, 6);
}
