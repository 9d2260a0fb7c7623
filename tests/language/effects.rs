//! What a program can observe besides its results: floating-point flags, and volatile accesses.
use crate::common::{minic, output, pass_names, status};

/// `-O2`, and then each pass alone.
fn optimisations() -> Vec<String> {
    let mut flags = vec!["-O2".to_string()];
    flags.extend(pass_names().iter().map(|name| format!("-f{name}")));
    flags
}

/// A loop around `statement`, which must raise no flag because `never` is zero.
fn guarded(statement: &str) -> String {
    format!(
        "#include <fenv.h>
        #include <math.h>
        double d[4]; float f[4]; long l[4];
        void run(int never, double zero, double third, double nan, long odd, int n) {{
            for (int i = 0; i < n; i++) {{ {statement} }}
        }}
        void (*volatile call)(int, double, double, double, long, int) = run;
        int main(void) {{
            feclearexcept(FE_ALL_EXCEPT);
            call(0, 0, 0.3, NAN, 0x7fffffff7fffffff, 4);
            return fetestexcept(FE_ALL_EXCEPT);
        }}"
    )
}

#[test]
fn floating_code_that_is_skipped_raises_no_flag() {
    let statements = [
        "if (never) d[i] = third / zero;",
        "if (!never) continue; d[i] = third * third;",
        "if (i == never) break; d[i] = third + 1e30;",
        "if (never) f[i] = third;",
        "if (never) l[i] = nan;",
        "if (never) d[i] = odd;",
        "if (never) f[i] = (int)odd;",
        "if (never) d[i] = sqrt(third);",
        "switch (never) { case 1: d[i] = third / zero; }",
        "d[i] = never ? third / zero : zero;",
        "l[i] = never ? (long)nan : i;",
        "l[i] = never && third / zero > 1;",
    ];
    for statement in statements {
        assert_eq!(status(&["-O2", &guarded(statement), "-lm"]), 0, "{statement}");
    }
    assert_ne!(status(&["-O2", &guarded("d[i] = third / zero;"), "-lm"]), 0);
}

#[test]
fn floating_code_that_is_sure_to_run_leaves_its_loop() {
    let text = "void f(double *p, double a, double b, int n) {
        for (int i = 0; i < n; i++) { if (p[i] < 0) p[i] = 0; p[i] += a / b; } }";
    let code = output(&["opt", text]);
    let (before_loop, _) = code.split_once("\nL").unwrap();
    assert!(before_loop.contains("a / b"), "{code}");
}

#[test]
fn no_pass_removes_merges_or_moves_a_volatile_access() {
    let text = "volatile int g; void f(volatile char *p, int n) {
        volatile double x;
        do { g; g; x = 1; x = 1; x; *p = 2; *p += 1; n += g * 0; if (n & 1) n = *p; } while (--n);
    }";
    let accesses = |flag: &str| {
        let mut kinds = String::new();
        for line in output(&["ir", flag, text]).lines() {
            if line.trim().starts_with("volatile") {
                kinds += "store ";
            } else if line.contains("volatile") {
                kinds += "load ";
            } else if line.trim().starts_with("if") {
                kinds += "if ";
            }
        }
        kinds
    };
    // `ir` refuses the passes that work on assembly.
    let is_about_ir = |flag: &String| minic().args(["ir", flag, "1"]).ok().is_ok();
    for flag in optimisations().into_iter().filter(is_about_ir) {
        let expected = "load load store store load store load store load if load if ";
        assert_eq!(accesses(&flag), expected, "{flag}");
    }
}
