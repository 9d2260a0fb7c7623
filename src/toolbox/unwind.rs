//! Unwind tables: how to get from any instruction to the caller's frame and registers.
//!
//!       push rbp
//!     .cfi_def_cfa_offset 16      the caller's frame now starts 16 bytes above rsp
//!
//! A debugger reads them, and so does the running program: for `backtrace`, for `pthread_exit`,
//! and for a C++ exception that passes through C.

/// What the command line says about the tables.
#[derive(Default)]
pub struct Settings {
    /// `-fasynchronous-unwind-tables` or its opposite, if either was given.
    pub asynchronous: Option<bool>,
    /// `-funwind-tables` and `-fexceptions`. As in gcc, each is a reason of its own to have them.
    pub plain: bool,
    pub exceptions: bool,
}

impl Settings {
    /// Whether the running program gets tables. A listing is for people, and has them on request.
    pub fn are_wanted(&self, is_listing: bool) -> bool {
        self.plain || self.exceptions || self.asynchronous.unwrap_or(!is_listing)
    }
}

/// Adds to one function's assembly how to find the caller's frame and registers at each point.
pub fn describe_frame(text: &[u8]) -> Vec<u8> {
    let (mut out, mut pushed, mut is_leaving) = (Vec::new(), 8, false);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        if line.starts_with(b".size ") {
            out.extend(b".cfi_endproc\n");
        }
        out.extend(line);
        let after = match line.trim_ascii() {
            _ if line.starts_with(b".type ") => ".cfi_startproc\n".into(),
            b"push rbp" => {
                pushed += 8;
                ".cfi_def_cfa_offset 16\n.cfi_offset rbp, -16\n".into()
            }
            b"mov rbp, rsp" => ".cfi_def_cfa_register rbp\n".into(),
            text if let Some(register) = text.strip_prefix(b"push ") => {
                pushed += 8;
                format!(".cfi_offset {}, -{pushed}\n", register.escape_ascii())
            }
            // More of the function may follow a `ret`, and there the frame is still in place.
            b"leave" => {
                is_leaving = true;
                ".cfi_remember_state\n.cfi_def_cfa rsp, 8\n".into()
            }
            b"ret" if std::mem::take(&mut is_leaving) => ".cfi_restore_state\n".into(),
            _ => String::new(),
        };
        out.extend(after.bytes());
    }
    out
}
