//! `-Wformat`: checks the arguments of `printf`, `scanf` and their kin against a literal format.

use crate::c::sema::Checker;
use crate::c::tree::{ExprId, FormatAttribute};
use crate::c::types::{FloatKind, IntKind, Type, TypeKind, Types};
use crate::diagnostics::{Warning, msg};

/// A conversion specification, from after its `%`.
struct Directive<'f> {
    text: &'f str,
    /// The number of `*`s. For `scanf`, one means that nothing is stored.
    stars: usize,
    /// It has `scanf`'s `m`, which allocates the buffer.
    allocates: bool,
    length: &'f str,
    conversion: char,
}

impl<'f> Directive<'f> {
    /// `None` if the format ends first.
    fn parse(text: &'f str, scanf: bool) -> Option<Self> {
        let modified = text.trim_start_matches(|next: char| {
            next.is_ascii_digit() || "-+ #'I*.$".contains(next) || scanf && next == 'm'
        });
        let flags = &text[..text.len() - modified.len()];
        let mut rest = modified.trim_start_matches(['h', 'l', 'L', 'q', 'j', 'z', 'Z', 't']).chars();
        let length = &modified[..modified.len() - rest.as_str().len()];
        let conversion = rest.next()?;
        let mut rest = rest.as_str();
        if scanf && conversion == '[' {
            let set = rest.strip_prefix('^').unwrap_or(rest);
            rest = set.strip_prefix(']').unwrap_or(set).split_once(']')?.1;
        }
        Some(Self {
            text: &text[..text.len() - rest.len()],
            stars: flags.matches('*').count(),
            allocates: flags.contains('m'),
            length,
            conversion,
        })
    }

    /// The type of its argument, as a type and the number of pointers to it. `None` if the directive is invalid.
    fn argument(&self, scanf: bool, types: &Types) -> Option<(Type, usize)> {
        let stored = usize::from(scanf);
        let integer = || {
            let kind = match self.length {
                "hh" => IntKind::SignedChar,
                "h" => IntKind::Short,
                "" => IntKind::Int,
                "l" => IntKind::Long,
                "ll" | "q" | "L" => IntKind::LongLong,
                "j" => types.int_kind(types.int_of_bits(64, true)?)?,
                "z" | "Z" | "t" => types.int_kind(types.size_t())?,
                _ => return None,
            };
            Some(Type::int(kind.with_sign("din".contains(self.conversion))))
        };
        Some(match (self.conversion, self.length) {
            ('n', _) => (integer()?, 1),
            ('d' | 'i' | 'o' | 'u' | 'x' | 'X' | 'b' | 'B', _) => {
                (if scanf { integer()? } else { types.promoted(integer()?) }, stored)
            }
            (conversion, length) if "aAeEfFgG".contains(conversion) => match length {
                "" if scanf => (Type::FLOAT, 1),
                "" | "l" => (Type::DOUBLE, stored),
                "L" => (Type::float(FloatKind::LongDouble), stored),
                _ => return None,
            },
            ('c', "" | "l") | ('C', "") if !scanf => (Type::INT, 0),
            ('s' | 'c' | '[', "") => (Type::CHAR, 1 + usize::from(self.allocates)),
            ('s' | 'c' | '[', "l") | ('S' | 'C', "") => (types.wchar_t(), 1 + usize::from(self.allocates)),
            ('p', "") => (Type::VOID, 1 + stored),
            _ => return None,
        })
    }
}

/// Whether `given` is `expected` behind `pointers` pointers, signedness aside.
fn suits(types: &Types, given: Type, expected: Type, pointers: usize) -> bool {
    let rank = |ty| types.int_kind(ty).map(|kind| kind.with_sign(true));
    match types.kind(given) {
        TypeKind::Pointer(pointee) if pointers > 0 => suits(types, pointee, expected, pointers - 1),
        TypeKind::Nullptr => expected == Type::VOID,
        _ => {
            pointers == 0
                && (expected == Type::VOID
                    || types.main(given) == expected
                    || rank(given).is_some() && rank(given) == rank(expected))
        }
    }
}

impl Checker<'_> {
    pub(super) fn warn_format(
        &mut self,
        FormatAttribute { scanf, format, first_argument }: FormatAttribute,
        arguments: &[ExprId],
    ) {
        let Some(&format) = arguments.get(usize::from(format).wrapping_sub(1)) else { return };
        let (location, checks_arguments) = (self.location(format), first_argument > 0);
        let mut rest = arguments.iter().copied().zip(1..).skip(usize::from(first_argument).wrapping_sub(1)).peekable();
        let Some(text) = self.literal_text(format).map(|text| String::from_utf8_lossy(text).into_owned()) else {
            if checks_arguments && rest.peek().is_none() {
                self.warning(
                    Warning::FormatSecurity,
                    location,
                    msg!("format not a string literal and no format arguments"),
                );
            }
            return;
        };
        let mut remaining = text.as_str();
        while let Some((_, after)) = remaining.split_once('%') {
            let Some(directive) = Directive::parse(after, scanf) else {
                return self.warning(Warning::Format, location, msg!("conversion lacks type at end of format"));
            };
            remaining = &after[directive.text.len()..];
            if directive.conversion == '%' || directive.conversion == 'm' || scanf && directive.stars > 0 {
                continue;
            }
            let Some(argument) = directive.argument(scanf, self.types()) else {
                return self.warning(
                    Warning::Format,
                    location,
                    msg!("unknown conversion '%{0}' in format", directive.text.escape_debug()),
                );
            };
            // Numbered arguments may come in any order, and are not checked.
            if directive.text.contains('$') {
                return;
            }
            for expected in
                std::iter::repeat_n((Type::INT, 0), directive.stars).chain([argument]).filter(|_| checks_arguments)
            {
                self.warn_format_argument(directive.text, expected, rest.next(), format);
            }
        }
        if let Some((extra, _)) = rest.next() {
            self.warning(Warning::FormatExtraArgs, self.location(extra), msg!("too many arguments for format"));
        }
    }

    fn warn_format_argument(
        &mut self,
        directive: &str,
        (ty, pointers): (Type, usize),
        argument: Option<(ExprId, usize)>,
        format: ExprId,
    ) {
        let expected = (0..pointers).fold(ty, |ty, _| self.tree.types.pointer_to(ty));
        let message = match argument.map(|(argument, position)| (self.ty(argument), position)) {
            Some((given, _)) if suits(self.types(), given, ty, pointers) => return,
            Some((given, position)) => {
                msg!(
                    "format '%{0}' expects argument of type '{1}', but argument {2} has type '{3}'",
                    directive,
                    self.spell(expected),
                    position,
                    self.spell(given)
                )
            }
            None => msg!("format '%{0}' expects a matching '{1}' argument", directive, self.spell(expected)),
        };
        self.warning(Warning::Format, self.location(format), message);
    }
}
