//! The options that build systems give to any `cc`, sorted by what minic does with them.
//!
//! `-Wall` and `-march=native` cannot change what a program means, so they are accepted.
//! `-funsigned-char` and `-m32` can, so they are in no list, and are refused.

use crate::toolbox::opt;

/// The options that are accepted and do nothing, by reason. A final `*` stands for any ending.
const HARMLESS: &[&str] = &[
    // These ask for what minic does anyway. Like gcc, it keeps no frame for a leaf that needs none.
    "-m64 -mfpmath=sse -fexcess-precision=* -fno-fast-math -fsigned-char -fno-common \
     -fno-strict-aliasing -fno-delete-null-pointer-checks -gdwarf32 \
     -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -fno-lto",
    // These allow what minic never does: newer instructions, looser arithmetic, bolder guesses.
    // It defines no macro, such as `__AVX2__` or `__FAST_MATH__`, that would claim otherwise.
    "-march=* -msse -msse2 -msse3 -msse4* -mavx* -ffast-math -fno-math-errno -ffp-contract=* \
     -fstrict-aliasing -fomit-frame-pointer -fno-semantic-interposition",
    // These change only speed and size. A linker takes plain objects beside those of `-flto`.
    "-pipe -mtune=* -funroll-* -fno-unroll-* -ftree-* -fno-tree-* -falign-loops* -falign-jumps* \
     -falign-labels* -finline-* -fno-inline-* -flto* -fno-plt",
    // These change only how many warnings there are, or how they look to a person.
    "-pedantic -fmessage-length=* -fdiagnostics-show-* -fno-diagnostics-show-* \
     -fdiagnostics-urls=* -fdiagnostics-format=text",
];

const FOR_LINKER: &str = "\
    -Wl,* -shared -static -static-pie -static-libgcc -rdynamic -pie -no-pie -s -r -nostdlib \
    -nostartfiles -nodefaultlibs -fuse-ld=*";

/// The linker's own options, which take one dash or two: those that stand alone, and the others.
const BARE_SWITCHES: &str = "\
    export-dynamic whole-archive no-whole-archive as-needed no-as-needed no-undefined \
    allow-shlib-undefined start-group end-group gc-sections enable-new-dtags disable-new-dtags \
    default-symver sort-common build-id Bstatic Bdynamic Bsymbolic Bsymbolic-functions";
const BARE_WITH_VALUE: &str = "\
    soname rpath rpath-link version-script retain-symbols-file dynamic-list exclude-libs \
    hash-style wrap z";

/// What may follow `-Wp,`.
const FOR_PREPROCESSOR: &str = "\
    -D* -U* -I* -iquote* -isystem* -idirafter* -include* -nostdinc -P -MD -MMD -MF* -MP -MT* -MQ*";

pub fn listed(list: &str, arg: &str) -> bool {
    list.split(' ').any(|flag| match flag.strip_suffix('*') {
        Some(start) => arg.starts_with(start),
        None => arg == flag,
    })
}

pub fn is_harmless(arg: &str) -> bool {
    HARMLESS.iter().any(|list| listed(list, arg))
}

/// Whether `-fNAME` switches a pass, or does nothing.
pub fn is_about_speed(name: &str) -> bool {
    let is_pass = opt::named(name.trim_start_matches("no-")).is_some();
    is_pass || is_harmless(&format!("-f{name}"))
}

pub fn is_for_linker(arg: &str) -> bool {
    listed(FOR_LINKER, arg)
}

/// If `arg` is one of the linker's own options: whether the next argument is its value.
pub fn bare_linker_option(arg: &str) -> Option<bool> {
    let option = arg.strip_prefix("--").or(arg.strip_prefix('-'))?;
    let name = option.split('=').next()?;
    if listed(BARE_WITH_VALUE, name) {
        Some(name == option)
    } else if listed(BARE_SWITCHES, name) {
        Some(false)
    } else {
        None
    }
}

pub fn is_for_preprocessor(arg: &str) -> bool {
    listed(FOR_PREPROCESSOR, arg)
}

/// The directives that tell headers which standard `-std=NAME` chose. The language stays C11.
pub fn standard(name: &str) -> Option<String> {
    let year = ["gnu", "c", "iso9899:"].iter().find_map(|family| name.strip_prefix(family))?;
    let version = match year {
        "89" | "90" | "1990" => "",
        "99" | "9x" | "1999" => "#define __STDC_VERSION__ 199901L",
        "11" | "1x" | "2011" => "#define __STDC_VERSION__ 201112L",
        "17" | "18" | "2017" | "2018" => "#define __STDC_VERSION__ 201710L",
        _ => return None,
    };
    let strict = if name.starts_with("gnu") { "" } else { "#define __STRICT_ANSI__ 1" };
    Some(format!("#undef __STDC_VERSION__\n{version}\n{strict}"))
}

/// The directives by which a program knows of `-fpic`, `-fPIC`, `-fpie` or `-fPIE`.
pub fn position_macros(flag: &str) -> String {
    let value = if flag.starts_with("-fP") { 2 } else { 1 };
    let mut directives = format!("#define __PIC__ {value}\n#define __pic__ {value}\n");
    if flag.ends_with(['e', 'E']) {
        directives += &format!("#define __PIE__ {value}\n#define __pie__ {value}\n");
    }
    directives
}
