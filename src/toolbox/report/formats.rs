//! Checks the arguments of `printf`, `scanf` and their kin against the format.
//!
//!     scanf("%d", n)       '%d' needs 'int *', but this is 'int'; put '&' before it, ...
//!
//! A prototype that ends in `...` says nothing of these arguments, so nothing converts them. As in
//! gcc, signedness may differ.

use super::conversions::{self, Family, Stop, Wanted};
use super::suspect::warning;
use crate::ast::{Ast, Kind, NodeId};
use crate::globals::State;
use crate::source::{Error, Pos};
use crate::toolbox::front::unit::Unit;
use crate::types::Type;

/// Each with the index of its format. With a `v` before its name, it takes a `va_list`.
const FUNCTIONS: &[(&str, Family, usize)] = &[
    ("printf", Family::Print, 0),
    ("fprintf", Family::Print, 1),
    ("dprintf", Family::Print, 1),
    ("sprintf", Family::Print, 1),
    ("asprintf", Family::Print, 1),
    ("snprintf", Family::Print, 2),
    ("scanf", Family::Scan, 0),
    ("fscanf", Family::Scan, 1),
    ("sscanf", Family::Scan, 1),
];

/// A call of one of the `FUNCTIONS`.
pub struct Call<'a> {
    unit: &'a Unit,
    ast: &'a Ast,
    pos: Pos,
    family: Family,
    format: NodeId,
    /// Those after the format, unless they are in a `va_list`.
    args: Option<&'a [NodeId]>,
}

impl<'a> Call<'a> {
    pub fn of(unit: &'a Unit, ast: &'a Ast, callee: NodeId, args: &'a [NodeId]) -> Option<Self> {
        let Kind::Address(function) = ast[callee].kind else { return None };
        let Kind::Global(id) = ast[function].kind else { return None };
        // A program's own `printf` may have conversions of its own.
        if ast[id].state != State::Declared || ast[id].is_no_builtin {
            return None;
        }
        // glibc's headers rename `scanf` to `__isoc99_scanf`.
        let symbol = ast[id].symbol.as_str();
        let name = symbol.strip_prefix("__isoc99_").or(symbol.strip_prefix("__isoc23_"));
        let name = name.unwrap_or(symbol);
        let plain = name.strip_prefix('v').unwrap_or(name);
        let &(_, family, index) = FUNCTIONS.iter().find(|(known, ..)| *known == plain)?;
        let (&format, rest) = args.get(index..)?.split_first()?;
        let args = (plain == name).then_some(rest);
        Some(Call { unit, ast, pos: ast[callee].pos, family, format, args })
    }

    pub fn check(&self, found: &mut Vec<Error>) {
        let Some(bytes) = self.ast.string(self.format) else { return };
        let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        let wanted = match conversions::read(text, self.family) {
            Ok(wanted) => wanted,
            Err(Stop::Unchecked) => return,
            Err(Stop::Bad(text)) => {
                return found.push(self.warning("format", self.format, self.no_conversion(text)));
            }
        };
        let Some(args) = self.args else { return };
        for (wanted, &arg) in wanted.iter().zip(args) {
            if !self.fits(self.ast.ty(arg), wanted) {
                let given = self.ast.quote(self.written_type(arg));
                let way_out = self.way_out(wanted, arg);
                let message = format!("{}, but this is {given}{way_out}", self.need(wanted));
                found.push(self.warning("format", arg, message));
            }
        }
        if let Some(wanted) = wanted.get(args.len()) {
            let message = format!("{}, but no argument is left for it", self.need(wanted));
            found.push(self.warning("format", self.format, message));
        }
        if let Some(&extra) = args.get(wanted.len()) {
            let message = "the format has no conversion left for this argument; \
                add one, or leave the argument out";
            found.push(self.warning("format-extra-args", extra, message.into()));
        }
    }

    /// `printf(name)`
    pub fn check_security(&self, found: &mut Vec<Error>) {
        if !self.is_fixed(self.format) && self.args.is_some_and(<[_]>::is_empty) {
            let message =
                "a '%' in this text would be taken for a conversion; put \"%s\" before it";
            found.push(self.warning("format-security", self.format, message.into()));
        }
    }

    /// A constant array, or a choice of literals, cannot come from outside.
    fn is_fixed(&self, text: NodeId) -> bool {
        let node = self.ast[self.ast.before_cast(text)];
        match node.kind {
            Kind::Address(array) => {
                self.ast.string(text).is_some()
                    || self.ast.types.innermost(self.ast[array].ty).qualifiers() == Type::CONST
            }
            Kind::Local(_) | Kind::Global(_) => node.ty.qualifiers() == Type::CONST,
            // gettext and its kin return a format as good as the one that they are given.
            Kind::Call(_, args) => self.ast.list(args).iter().any(|&arg| self.is_fixed(arg)),
            Kind::If(..) | Kind::Binary(..) => true,
            _ => false,
        }
    }

    fn fits(&self, mut ty: Type, wanted: &Wanted) -> bool {
        for _ in 0..wanted.pointers {
            let Some(pointee) = self.ast.types.pointee(ty) else { return false };
            ty = pointee.plain();
        }
        wanted.ty == Type::VOID || ty.unsigned() == wanted.ty.unsigned()
    }

    fn no_conversion(&self, text: &[u8]) -> String {
        let way_out = match (self.family, text.last()) {
            (Family::Scan, Some(b'.')) => "scanf takes no precision",
            (Family::Scan, _) if text.contains(&b'[') => "close the set with ']'",
            _ => "for a percent sign, write '%%'",
        };
        format!("'{}' is not a conversion; {way_out}", text.escape_ascii())
    }

    fn need(&self, wanted: &Wanted) -> String {
        let star = if wanted.is_star { "the '*' in " } else { "" };
        let ty = format!("{} {}", self.ast.types.spell(wanted.ty), "*".repeat(wanted.pointers));
        format!("{star}'{}' needs '{}'", wanted.text.escape_ascii(), ty.trim_end())
    }

    /// The type that the author sees: the one before promotion, and `char` for `'a'`.
    fn written_type(&self, arg: NodeId) -> Type {
        let Unit { sources, origins, .. } = self.unit;
        let place = sources.locate(origins.spelling(self.ast[arg].pos));
        let is_quoted = place.text.get(place.column - 1) == Some(&b'\'');
        let ty = self.ast.ty(arg);
        let inner = self.ast.ty(self.ast.before_cast(arg));
        if is_quoted && ty == Type::INT {
            Type::CHAR
        } else if inner.as_argument() == ty {
            inner
        } else {
            ty
        }
    }

    fn way_out(&self, wanted: &Wanted, arg: NodeId) -> String {
        let types = &self.ast.types;
        let ty = self.written_type(arg);
        let pointee = types.pointee(ty).map(Type::plain);
        if wanted.is_star {
            return "; cast it to 'int'".into();
        }
        if wanted.ty == Type::CHAR && pointee.is_some_and(|to| types.element(to).is_some()) {
            return "; an array stands for its address already, so it needs no '&'".into();
        }
        let conversion = match (self.family, pointee) {
            (Family::Scan, None) => {
                return "; put '&' before a variable, to say where the value is to go".into();
            }
            (Family::Scan, Some(to)) => conversion_for(to),
            (Family::Print, None) if ty == Type::DOUBLE => Some("%f"),
            (Family::Print, None) => conversion_for(ty),
            (Family::Print, Some(Type::CHAR)) => Some("%s"),
            (Family::Print, Some(to)) if self.fits(to.as_argument(), wanted) => {
                return "; pass the value itself, and not its address".into();
            }
            (Family::Print, Some(_)) => Some("%p"),
        };
        conversion.map_or(String::new(), |text| format!("; the conversion for that is '{text}'"))
    }

    /// An argument such as `EOF` is spelt in a system header, where warnings are hidden.
    fn warning(&self, name: &'static str, node: NodeId, message: String) -> Error {
        let Unit { sources, origins, .. } = self.unit;
        let pos = self.ast[node].pos;
        warning(name, if origins.is_system(sources, pos) { self.pos } else { pos }, message)
    }
}

fn conversion_for(ty: Type) -> Option<&'static str> {
    let integers = [
        (Type::SIGNED_CHAR, "%hhd", "%hhu"),
        (Type::SHORT, "%hd", "%hu"),
        (Type::INT, "%d", "%u"),
        (Type::LONG, "%ld", "%lu"),
        (Type::LONG_LONG, "%lld", "%llu"),
    ];
    match ty {
        Type::CHAR => Some("%c"),
        Type::FLOAT => Some("%f"),
        Type::DOUBLE => Some("%lf"),
        Type::LONG_DOUBLE => Some("%Lf"),
        _ => {
            let (_, signed, unsigned) =
                integers.into_iter().find(|(known, ..)| known.unsigned() == ty.unsigned())?;
            Some(if ty.is_signed() { signed } else { unsigned })
        }
    }
}
