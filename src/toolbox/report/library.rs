//! Hints about headers: which one declares a name, and which one was meant.
//!
//!     printf("hi");        include <stdio.h>, which declares 'printf'

use super::nearest::nearest;
use super::scene::Scene;
use super::unknown::did_you_mean;
use crate::fault::Fault;
use crate::toolbox::base::host::files;
use std::path::Path;

/// The names that programs use most, by header.
#[rustfmt::skip]
const HEADERS: &[(&str, &str)] = &[
    ("stdio.h", "printf fprintf sprintf snprintf vprintf vfprintf vsnprintf scanf fscanf sscanf puts \
        fputs fgets putchar getchar putc getc fputc fgetc ungetc getline fopen fclose fread fwrite \
        fflush fseek ftell rewind feof ferror perror remove rename FILE EOF BUFSIZ stdin stdout \
        stderr SEEK_SET SEEK_CUR SEEK_END"),
    ("stdlib.h", "malloc calloc realloc free exit abort atexit atoi atol atoll atof strtol strtoll \
        strtoul strtoull strtod rand srand qsort bsearch abs labs llabs getenv system EXIT_SUCCESS \
        EXIT_FAILURE RAND_MAX"),
    ("string.h", "strlen strcpy strncpy strcat strncat strcmp strncmp strchr strrchr strstr strtok \
        strspn strcspn strdup strerror memcpy memmove memset memcmp memchr"),
    ("math.h", "sqrt cbrt pow exp log log2 log10 sin cos tan asin acos atan atan2 sinh cosh tanh \
        fabs floor ceil round trunc fmod fmin fmax hypot sqrtf powf fabsf isnan isinf INFINITY NAN \
        HUGE_VAL M_PI"),
    ("ctype.h", "isalpha isdigit isalnum isspace isupper islower ispunct isprint isxdigit toupper tolower"),
    ("stddef.h", "NULL size_t ptrdiff_t wchar_t offsetof"),
    ("stdbool.h", "bool true false"),
    ("stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t \
        uintptr_t intmax_t uintmax_t SIZE_MAX INT32_MIN INT32_MAX INT64_MIN INT64_MAX UINT8_MAX \
        UINT16_MAX UINT32_MAX UINT64_MAX"),
    ("limits.h", "CHAR_BIT CHAR_MIN CHAR_MAX UCHAR_MAX SHRT_MIN SHRT_MAX INT_MIN INT_MAX UINT_MAX \
        LONG_MIN LONG_MAX ULONG_MAX LLONG_MIN LLONG_MAX ULLONG_MAX"),
    ("float.h", "FLT_MIN FLT_MAX FLT_EPSILON DBL_MIN DBL_MAX DBL_EPSILON"),
    ("assert.h", "assert static_assert"),
    ("errno.h", "errno EDOM ERANGE EINVAL ENOENT ENOMEM"),
    ("stdarg.h", "va_list va_start va_arg va_end va_copy"),
    ("time.h", "time clock difftime mktime localtime gmtime strftime time_t clock_t CLOCKS_PER_SEC"),
    ("setjmp.h", "setjmp longjmp jmp_buf"),
    ("signal.h", "signal raise sig_atomic_t SIGINT SIGTERM"),
    ("stdalign.h", "alignas alignof"),
    ("unistd.h", "read write close sleep usleep fork getpid ssize_t"),
];

/// Headers that no `-I` will find on Linux, and what to do without them.
#[rustfmt::skip]
const FOREIGN: &[(&str, &str)] = &[
    ("conio.h", "remove it, and use 'getchar' from <stdio.h> for 'getch'"),
    ("windows.h dos.h", "remove it; <unistd.h> has 'sleep', which counts in seconds"),
    ("io.h direct.h process.h", "most of its functions are in <unistd.h>"),
    ("winsock.h winsock2.h ws2tcpip.h", "sockets are in <sys/socket.h> and <netdb.h>"),
    ("graphics.h bios.h tchar.h crtdbg.h intrin.h stdafx.h", "remove it, and what needs it"),
];

pub fn header_of(name: &str) -> Option<String> {
    let (header, _) =
        HEADERS.iter().find(|(_, names)| names.split(' ').any(|known| known == name))?;
    Some(format!("include <{header}>, which declares '{name}'"))
}

pub fn hint(scene: &Scene) -> Option<String> {
    let Fault::HeaderNotFound(name) = &scene.error.fault else { return None };
    let name = name.as_str();
    let sources = &scene.unit.sources;
    let asker = &sources.files[sources.file_at(scene.unit.origins.site(scene.error.pos))];
    let beside = Path::new(".").join(&asker.name).with_file_name(name);
    if let Some(about) = files::about(&beside) {
        return Some(match about.is_folder {
            true => format!("'{name}' is a directory, not a file"),
            false => format!("write \"{name}\" in quotes to look beside this file"),
        });
    }
    if matches!(name, "iostream" | "vector" | "cstdio" | "bits/stdc++.h") {
        return Some("that header belongs to C++, and minic compiles only C".into());
    }
    // On those systems, the case of a file's name does not matter.
    let is_it = |known: &str| known.eq_ignore_ascii_case(name);
    if let Some((_, way_out)) = FOREIGN.iter().find(|(names, _)| names.split(' ').any(is_it)) {
        return Some(format!("that header belongs to DOS or Windows, not to C; {way_out}"));
    }
    let mut files = headers_beside(&beside);
    files.extend(HEADERS.iter().map(|&(header, _)| header.into()));
    let stems: Vec<&str> = files.iter().filter_map(|file| file.strip_suffix(".h")).collect();
    if stems.contains(&name) {
        return Some(did_you_mean(format!("{name}.h")));
    }
    let stem = name.strip_suffix(".h").unwrap_or(name);
    match nearest(stem, stems) {
        Some(meant) => Some(did_you_mean(format!("{meant}.h"))),
        None => Some("if it is in another folder, name that with -I".into()),
    }
}

/// The names of the headers in the same folder as `path`, in order.
fn headers_beside(path: &Path) -> Vec<String> {
    let mut names = path.parent().map(files::names_in).unwrap_or_default();
    names.retain(|name| name.ends_with(".h"));
    names.sort();
    names
}
