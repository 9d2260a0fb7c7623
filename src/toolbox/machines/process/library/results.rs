//! Where each function leaves its result. C's headers say that, but assembly has none.

use super::{exact, find_among, math, plain_name};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Returned {
    Nothing,
    /// In eax.
    Int,
    /// In rax.
    Word,
    /// In rax and rdx.
    Pair,
    /// In xmm0.
    Real,
}

const NOTHING: &str = "free srand srandom perror rewind clearerr setbuf tzset qsort";

const INT: &str = "abs atoi rand toupper tolower system atexit raise getpid ilogb ilogbf ilogbl \
    setjmp _setjmp sigsetjmp __sigsetjmp longjmp _longjmp siglongjmp \
    putchar putchar_unlocked fputc putc putc_unlocked puts fputs ungetc \
    getchar getchar_unlocked fgetc getc getc_unlocked fclose fileno fflush setvbuf feof ferror \
    fseek fseeko fgetpos fsetpos remove unlink rename open open64 close \
    memcmp strcmp strcoll strncmp strcasecmp strncasecmp \
    sleep usleep nanosleep clock_gettime gettimeofday timespec_get";

/// How the names of the others start.
const TESTS: [&str; 5] = ["is", "__is", "__fpclassify", "__finite", "__signbit"];
const ROUNDING: [&str; 4] = ["lround", "llround", "lrint", "llrint"];

pub fn returned(symbol: &str) -> Returned {
    let name = plain_name(symbol);
    let is_in = |names: &str| names.split(' ').any(|known| known == name);
    let starts_with = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let is_math = find_among(&[math::PLAIN, math::SPECIAL, exact::FUNCTIONS], name).is_some();
    match name {
        "ldiv" | "lldiv" => Returned::Pair,
        "atof" | "strtod" | "strtof" | "difftime" => Returned::Real,
        _ if is_in(NOTHING) => Returned::Nothing,
        _ if is_in(INT) || starts_with(&TESTS) || takes_format(name) => Returned::Int,
        _ if is_math && !starts_with(&ROUNDING) => Returned::Real,
        _ => Returned::Word,
    }
}

fn takes_format(name: &str) -> bool {
    name.ends_with("printf") || name.ends_with("scanf")
}

/// Whether its declaration ends in `...`.
pub fn is_variadic(symbol: &str) -> bool {
    let name = plain_name(symbol);
    takes_format(name) && !name.starts_with('v') || name.starts_with("open")
}

#[test]
fn the_results_are_those_that_the_headers_declare() {
    use crate::toolbox::front::{preprocess, unit::Unit};
    let headers = "stdio stdlib string strings ctype math time unistd fcntl signal setjmp sys/time";
    let text: String = headers.split(' ').map(|name| format!("#include <{name}.h>\n")).collect();
    let mut unit = Unit::default();
    preprocess::preprocess(&mut unit, "a.c".as_ref(), text.into(), &Default::default()).unwrap();
    let ast = crate::parse::parse(&unit.tokens, &unit.names, None).unwrap();
    let mut compared = 0;
    for id in ast.global_ids().filter(|&id| super::find(&ast[id].symbol).is_some()) {
        let name = &*ast[id].symbol;
        let ty = ast.result_of(id);
        let declared = match ast.types.size(ty) {
            _ if ty == crate::types::Type::LONG_DOUBLE => continue,
            _ if ["exit", "Exit", "abort", "longjmp"].iter().any(|it| name.ends_with(it)) => {
                continue;
            }
            _ if ty == crate::types::Type::VOID => Returned::Nothing,
            _ if ty.is_float() => Returned::Real,
            Some(4) => Returned::Int,
            Some(16) => Returned::Pair,
            _ => Returned::Word,
        };
        assert_eq!(returned(name), declared, "{name}");
        assert_eq!(
            is_variadic(name),
            ast.types.signature(ast[id].ty).unwrap().is_variadic,
            "{name}"
        );
        compared += 1;
    }
    assert!(compared > 200);
}
