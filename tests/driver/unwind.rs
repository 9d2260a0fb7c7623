//! Unwind tables, which the running program needs with or without `-g`.
use crate::common::*;
use assert_cmd::Command;

#[test]
fn a_listing_has_tables_only_on_request() {
    let dir = Scratch::new();
    let source = dir.write("a.c", "int f(void) { return 1; }");
    let has_tables = |args: &str| {
        let mut args: Vec<&str> = args.split(' ').collect();
        args.extend([&source, "-S", "-o", "-"]);
        output(&args).contains(".cfi_startproc")
    };
    assert!(!has_tables("compile"));
    assert!(has_tables("-fasynchronous-unwind-tables"));
    assert!(has_tables("cc"));
    assert!(has_tables("cc -fno-unwind-tables -fno-exceptions"));
    assert!(!has_tables("cc -fno-asynchronous-unwind-tables"));
    assert!(has_tables("cc -fexceptions -fno-asynchronous-unwind-tables"));
}

/// The C function has an early return, a frame that grows, and values in the caller's registers.
const THROUGH: &str = "long each(long (*f)(long), long n) {
  if (n < 0) return 0;
  char room[n];
  long a = f(1), b = f(2), c = f(3), d = f(4);
  room[0] = f(0);
  return a * b + c * d + room[0];
}";

const THROWER: &str = r#"extern "C" long each(long (*)(long), long);
volatile long one = 1;
int main() {
  long a = one, b = 2 * one, c = 4 * one, d = 8 * one, e = 16 * one;
  try {
    each([](long n) { return n ? 100 * n : throw 32; }, 40);
  } catch (int n) {
    return a + b + c + d + e + n;
  }
}"#;

#[test]
fn an_exception_passes_through_and_the_catcher_has_its_registers_back() {
    if lacks("g++") {
        return;
    }
    let dir = Scratch::new();
    let object = dir.path("each.o");
    let program = dir.path("prog");
    let thrower = dir.write("main.cc", THROWER);
    for level in ["-O0", "-O2"] {
        output(&[level, &dir.write("each.c", THROUGH), "-o", &object]);
        Command::new("g++").args(["-O2", &thrower, &object, "-o", &program]).assert().success();
        Command::new(&program).assert().code(63);
    }
}

#[test]
fn tables_that_only_the_debugger_wants_are_not_loaded() {
    let dir = Scratch::new();
    let object = dir.path("a.o");
    output(&["-g", "-fno-asynchronous-unwind-tables", "1", "-o", &object]);
    let run = Command::new("readelf").args(["-S", &object]).assert().success();
    let sections = String::from_utf8_lossy(&run.get_output().stdout);
    assert!(sections.contains(".debug_frame") && !sections.contains(".eh_frame"), "{sections}");
}
