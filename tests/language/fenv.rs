//! Under `#pragma STDC FENV_ACCESS ON`, floating arithmetic runs just where it is written.
use crate::common::*;

const HEAD: &str = "#include <fenv.h>\n#include <math.h>\n#pragma STDC FENV_ACCESS ON\n";

fn holds(body: &str) {
    for level in ["-O0", "-O2"] {
        let text = format!("{HEAD}int main(int one, char **v) {{ {body} }}");
        assert_eq!(status(&[level, &text]), 1, "{level} {body}");
    }
}

#[test]
fn each_result_is_rounded_in_the_mode_of_its_moment() {
    for value in ["1.0 / 3", "one / 3.0", "(float)0.1", "(float)(one + (1 << 25))", "sqrt(one + 1)"]
    {
        holds(&format!(
            "fesetround(FE_DOWNWARD); double low = {value};
             fesetround(FE_UPWARD); return low < {value};"
        ));
    }
}

#[test]
fn an_unused_result_still_raises_its_exception() {
    holds("one / 0.0; return fetestexcept(FE_DIVBYZERO) != 0;");
}

#[test]
fn constants_stay_constants() {
    holds("static double third = 1.0 / 3; enum { TWO = (int)2.5 }; return third < TWO;");
}
