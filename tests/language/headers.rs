//! The system's headers, through the whole compiler, under the settings that change what they hold.
use crate::common::*;
use assert_cmd::Command;

const HEADERS: &str = "assert ctype errno fenv float inttypes iso646 limits locale math setjmp \
    signal stdalign stdarg stdbool stddef stdint stdio stdlib stdnoreturn string threads time uchar \
    wchar wctype aio alloca arpa/inet dirent dlfcn endian err fcntl fnmatch ftw getopt glob grp \
    iconv ifaddrs langinfo libgen malloc net/if netdb netinet/in netinet/tcp poll pthread pwd regex \
    sched search semaphore spawn strings sys/epoll sys/file sys/ioctl sys/mman sys/param \
    sys/resource sys/select sys/socket sys/stat sys/statvfs sys/time sys/times sys/types sys/uio \
    sys/un sys/utsname sys/wait syslog termios unistd utime wordexp";

/// Macros that expand to more than a name.
const MAIN: &str = r#"int main(void) {
  fd_set set;
  glob_t found;
  pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  FD_ZERO(&set);
  FD_SET(70, &set);
  assert(FD_ISSET(70, &set) && !FD_ISSET(6, &set) && htons(1) == 256 && WEXITSTATUS(768) == 3);
  assert(isnan(NAN) && isinf(HUGE_VAL) && signbit(-0.0) && isgreater(2.0, 1) && isdigit('7'));
  assert(!pthread_mutex_lock(&lock) && !glob("/", 0, NULL, &found) && found.gl_pathc == 1);
  return 7;
}"#;

#[test]
fn the_standard_and_posix_headers_compile_and_work() {
    let dir = Scratch::new();
    let includes: String =
        HEADERS.split(' ').map(|name| format!("#include <{name}.h>\n")).collect();
    let source = dir.write("all.c", includes + MAIN);
    for setting in ["-O0", "-D_GNU_SOURCE", "-D_XOPEN_SOURCE=700", "-D_FILE_OFFSET_BITS=64"] {
        assert_eq!(status(&["-Werror", setting, &source]), 7, "{setting}");
    }
}

/// Each limit, width and type that gcc predefines for the standard types has its value and size.
#[test]
fn the_predefined_limits_are_gccs() {
    let dir = Scratch::new();
    let listed = Command::new("gcc").args(["-dM", "-E", "-xc", "/dev/null"]).output().unwrap();
    let listed = String::from_utf8(listed.stdout).unwrap();
    let is_standard = |name: &str| !name.contains("__DEC") && !name.contains("NORM_MAX");
    let is_sized_float = |name: &str| name.starts_with("__FLT") && !name.starts_with("__FLT_");
    let mut checks = String::new();
    for line in listed.lines() {
        let (name, value) = line["#define ".len()..].split_once(' ').unwrap();
        if name.ends_with("_TYPE__") {
            checks += &format!("_Static_assert(_Generic(({name})0, {value}: 1), \"{name}\");\n");
        }
        let endings = ["MAX__", "MIN__", "WIDTH__", "DIG__", "EXP__", "EPSILON__"];
        if endings.iter().any(|it| name.ends_with(it)) && is_standard(name) && !is_sized_float(name)
        {
            let is_same = format!("_Generic({name}, typeof({value}): {name} == {value})");
            checks += &format!("_Static_assert({is_same}, \"{name}\");\n");
        }
    }
    assert!(checks.contains("__INT32_MAX__") && checks.contains("__DBL_MAX__"));
    output(&[&dir.write("limits.c", checks)]);
}

#[test]
fn an_inline_function_with_assembly_is_an_error_only_where_it_is_used() {
    let header = r#"static inline int swap(int n) { __asm__("bswap %0" : "+r"(n)); return n; }
        static inline int twice(int n) { return swap(swap(n)); }
        static inline int guess(int n) { if (n) { return __builtin_frob(n); } return 0; }"#;
    assert_eq!(status(&[&format!("{header} int main(void) {{ return 3; }}")]), 3);
    let user = format!("{header}\nint main(void) {{ return twice(3); }}");
    refused(&user, "4:25: error: 'twice' needs '__asm__', which is not supported");
    refused(&format!("{header} void *p = guess;"), "'guess' needs '__builtin_frob'");
    assert_eq!(status(&["#include <linux/tcp.h>\nsizeof(struct tcphdr)"]), 20);
}

#[test]
fn the_systems_headers_have_gccs_layouts_and_the_program_sees_no_gcc() {
    let text = "#include <sys/types.h>\n#include <sys/inotify.h>\n#include <sys/epoll.h>
        #if defined __GNUC__ || __GNUC_PREREQ(2, 0)\n#error\n#endif
        sizeof(register_t) + sizeof(struct inotify_event) + sizeof(struct epoll_event)";
    for standard in ["-std=gnu89", "-std=gnu11"] {
        assert_eq!(status(&[standard, text]), 8 + 16 + 12);
    }
    assert_eq!(status(&["-D__GNUC__=3", "#include <features.h>\n__GNUC__"]), 3);
}

/// These offer gcc inline assembly, builtins, vectors and a transparent union.
#[test]
fn a_header_keeps_its_portable_way_where_gccs_needs_what_minic_lacks() {
    let text = "#include <sys/io.h>\n#include <math.h>\n#include <link.h>\n#include <sched.h>
        #include <sys/socket.h>\n#include <limits.h>
        cpu_set_t set; CPU_ZERO(&set); CPU_SET(3, &set);
        CPU_COUNT(&set) + isunordered(NAN, 1) + (sizeof(La_x86_64_regs) == 768) + (LLONG_MAX > 0)";
    assert_eq!(status(&["-D_GNU_SOURCE", text]), 4);
}
