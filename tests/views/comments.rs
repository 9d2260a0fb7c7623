//! `-fverbose-asm`.
use crate::common::*;

#[test]
fn each_source_line_stands_above_its_instructions() {
    let assembly = output(&["-fverbose-asm", "int x = 6;\n\n    x *= 7;\nx"]);
    let parts: Vec<&str> = assembly.split("# line ").collect();
    assert!(parts[1].starts_with("1: int x = 6;\n  mov "), "{assembly}");
    assert!(parts[2].starts_with("3: x *= 7;\n") && parts[2].contains("imul"), "{assembly}");
    assert!(parts[3].starts_with("4: x\n") && parts[3].contains("ret"), "{assembly}");
}

#[test]
fn comments_do_not_change_the_code() {
    for level in ["-O0", "-O2"] {
        let verbose = output(&[level, "-fverbose-asm", "tests/c/switch.c"]);
        let code = verbose.split_inclusive('\n').filter(|line| !line.starts_with("# line "));
        assert_eq!(code.collect::<String>(), output(&[level, "tests/c/switch.c"]));
    }
}

#[test]
fn any_bytes_in_a_line_stay_a_comment() {
    let dir = Scratch::new();
    let text = b"int main(void) { int x = 1; /* \xff\0\x0c\x1b \" ; ret\n\
        */ x += 2; x += \\\n4; // '\n#line 7 \"1 \\\"; ret\\n ret\"\n return x; }";
    let file = dir.write("1.c", text);
    assert_eq!(status(&["-fverbose-asm", "-g", &file]), 7);
    assert!(!output(&["-fverbose-asm", &file]).contains(|c: char| c.is_control() && c != '\n'));
}
