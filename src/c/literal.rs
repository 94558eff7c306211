//! Literals: from the spelling of a number, character constant or string to its value.
//! For example, `0x1fUL` is 31 with the suffixes unsigned and long, and `u"é"` is the one unit 0xe9.
//!
//! Source and narrow strings are UTF-8, but bytes that are not pass through narrow strings unchanged.
//! Not here: choosing a type for an integer and rounding a floating constant, which depend on the target.

use super::types::FloatKind;
use crate::diagnostics::{Diagnostics, Message, Warning, msg};
use crate::options::{Dialect, Options, Standard};
use crate::support::source::Location;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Number {
    Integer {
        value: u64,
        decimal: bool,
        unsigned: bool,
        longs: u8,
        imaginary: bool,
    },
    /// `digits` has neither separators nor a suffix.
    Float {
        digits: String,
        kind: FloatKind,
        imaginary: bool,
    },
}

/// The prefix of a character constant or string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    Utf8,
    Utf16,
    Utf32,
    /// UTF-32 in a signed `wchar_t`.
    Wide,
}

impl Encoding {
    pub fn of(spelling: &[u8]) -> Self {
        match spelling {
            [b'u', b'8', ..] => Self::Utf8,
            [b'u', ..] => Self::Utf16,
            [b'U', ..] => Self::Utf32,
            [b'L', ..] => Self::Wide,
            _ => Self::Plain,
        }
    }

    pub fn unit_bits(self) -> u32 {
        match self {
            Self::Plain | Self::Utf8 => 8,
            Self::Utf16 => 16,
            Self::Utf32 | Self::Wide => 32,
        }
    }

    fn encode(self, character: char, units: &mut Vec<u32>) {
        match self.unit_bits() {
            8 => units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from)),
            16 => units.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&unit| u32::from(unit))),
            _ => units.push(character.into()),
        }
    }
}

/// Decodes the token at `location`, and reports what is wrong with it.
pub struct Decoder<'a> {
    pub options: &'a Options,
    pub diagnostics: &'a mut Diagnostics,
    pub location: Location,
    /// The token is under `__extension__`.
    pub extension: bool,
}

fn count_while(bytes: &[u8], test: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| test(byte)).count()
}

/// Removes the `i` or `j` of an imaginary constant from either end of a suffix.
fn strip_imaginary(suffix: &str) -> (&str, bool) {
    let marks = ['i', 'I', 'j', 'J'];
    suffix.strip_prefix(marks).or_else(|| suffix.strip_suffix(marks)).map_or((suffix, false), |rest| (rest, true))
}

impl Decoder<'_> {
    fn fail<T>(&mut self, message: Message) -> Option<T> {
        self.diagnostics.error(self.location, message);
        None
    }

    fn pedantic(&mut self, message: Message) {
        if !self.extension {
            self.diagnostics.pedwarn(Warning::Pedantic, self.location, message);
        }
    }

    /// `None` after an error.
    pub fn number(&mut self, spelling: &[u8]) -> Option<Number> {
        let (radix, prefix) = match spelling {
            [b'0', b'x' | b'X', next, ..] if next.is_ascii_hexdigit() || matches!(next, b'.' | b'\'') => (16, 2),
            [b'0', b'b' | b'B', b'0' | b'1' | b'\'', ..] => (2, 2),
            [b'0', ..] => (8, 0),
            _ => (10, 0),
        };
        let is_digit = |byte: &u8| if radix == 16 { byte.is_ascii_hexdigit() } else { byte.is_ascii_digit() };
        let mantissa = prefix + count_while(&spelling[prefix..], |byte| is_digit(byte) || matches!(byte, b'.' | b'\''));
        let mut end = mantissa;
        let has_exponent = spelling.get(end).is_some_and(|mark| mark | 0x20 == if radix == 16 { b'p' } else { b'e' });
        if has_exponent {
            end += 1 + usize::from(matches!(spelling.get(end + 1), Some(b'+' | b'-')));
            if !spelling.get(end).is_some_and(u8::is_ascii_digit) {
                return self.fail(msg!("exponent has no digits"));
            }
            end += count_while(&spelling[end..], |byte| byte.is_ascii_digit() || *byte == b'\'');
        }
        let between_digits =
            |at: usize| at > prefix && at + 1 < end && is_digit(&spelling[at - 1]) && is_digit(&spelling[at + 1]);
        if (0..end).any(|at| spelling[at] == b'\'' && !between_digits(at)) {
            return self.fail(msg!("a digit separator must stand between two digits"));
        }
        let suffix = String::from_utf8_lossy(&spelling[end..]);
        let digits = spelling[..end].iter().filter(|&&byte| byte != b'\'');
        match spelling[..mantissa].iter().filter(|&&byte| byte == b'.').count() {
            0 if !has_exponent => self.integer(digits.skip(prefix), radix, &suffix),
            2.. => self.fail(msg!("too many decimal points in number")),
            _ if radix == 2 => self.fail(msg!("invalid prefix \"0b\" for floating constant")),
            _ if radix == 16 && !spelling[prefix..mantissa].iter().any(is_digit) => {
                self.fail(msg!("no digits in hexadecimal floating constant"))
            }
            _ if radix == 16 && !has_exponent => self.fail(msg!("hexadecimal floating constants require an exponent")),
            _ => self.float(digits.map(|&byte| char::from(byte)).collect(), radix, &suffix),
        }
    }

    fn integer<'d>(&mut self, digits: impl Iterator<Item = &'d u8>, radix: u32, suffix: &str) -> Option<Number> {
        let (rest, imaginary) = strip_imaginary(suffix);
        let without_unsigned = rest.strip_prefix(['u', 'U']).or_else(|| rest.strip_suffix(['u', 'U']));
        let longs = match without_unsigned.unwrap_or(rest) {
            "" => 0,
            "l" | "L" => 1,
            "ll" | "LL" => 2,
            _ => return self.fail(msg!("invalid suffix \"{0}\" on integer constant", suffix)),
        };
        let (mut value, mut too_large) = (0u64, false);
        for &digit in digits {
            let Some(digit_value) = char::from(digit).to_digit(radix) else {
                return self.fail(msg!("invalid digit \"{0}\" in a constant of base {1}", char::from(digit), radix));
            };
            let exact = u128::from(value) * u128::from(radix) + u128::from(digit_value);
            value = exact as u64;
            too_large |= u128::from(value) != exact;
        }
        if too_large {
            self.diagnostics.pedwarn(None, self.location, msg!("integer constant is too large for its type"));
        }
        if longs == 2 && self.options.standard < Standard::C99 && !self.extension {
            self.diagnostics.pedwarn(Warning::LongLong, self.location, msg!("use of C99 long long integer constant"));
        }
        if radix == 2 && self.options.standard < Standard::C23 {
            self.pedantic(msg!("binary constants are a C23 feature or GCC extension"));
        }
        if imaginary {
            self.pedantic(msg!("imaginary constants are a GCC extension"));
        }
        Some(Number::Integer { value, decimal: radix == 10, unsigned: without_unsigned.is_some(), longs, imaginary })
    }

    fn float(&mut self, digits: String, radix: u32, suffix: &str) -> Option<Number> {
        let (rest, imaginary) = strip_imaginary(suffix);
        let kind = match rest {
            "" | "d" | "D" => FloatKind::Double,
            "f" | "F" => FloatKind::Float,
            "l" | "L" => FloatKind::LongDouble,
            "f16" | "F16" => FloatKind::Float16,
            "f32" | "F32" => FloatKind::Float32,
            "f64" | "F64" => FloatKind::Float64,
            "f128" | "F128" => FloatKind::Float128,
            "f32x" | "F32x" => FloatKind::Float32x,
            "f64x" | "F64x" => FloatKind::Float64x,
            "df" | "dd" | "dl" | "DF" | "DD" | "DL" => {
                return self.fail(msg!("decimal floating point is not supported"));
            }
            _ => return self.fail(msg!("invalid suffix \"{0}\" on floating constant", suffix)),
        };
        if radix == 16 && self.options.standard < Standard::C99 {
            self.pedantic(msg!("use of C99 hexadecimal floating constant"));
        }
        if rest.eq_ignore_ascii_case("d") || rest.len() > 1 && self.options.standard < Standard::C23 {
            self.pedantic(msg!("non-standard suffix on floating constant"));
        }
        if imaginary {
            self.pedantic(msg!("imaginary constants are a GCC extension"));
        }
        Some(Number::Float { digits, kind, imaginary })
    }

    /// The value of a character constant, extended as its type demands.
    pub fn character(&mut self, spelling: &[u8], char_is_signed: bool) -> i64 {
        let (encoding, mut units) = (Encoding::of(spelling), Vec::new());
        self.append_units(spelling, encoding, &mut units);
        let Some(&last) = units.last() else {
            return self.fail(msg!("empty character constant")).unwrap_or(0);
        };
        let is_strict =
            encoding == Encoding::Utf8 || encoding != Encoding::Wide && self.options.standard >= Standard::C23;
        match (encoding, units.len()) {
            (_, 1) => {}
            (Encoding::Plain, 2..=4) => {
                self.diagnostics.warning(Warning::Multichar, self.location, msg!("multi-character character constant"));
            }
            _ if is_strict && encoding != Encoding::Plain => {
                self.diagnostics.error(self.location, msg!("character constant too long for its type"));
            }
            _ => self.diagnostics.warning(None, self.location, msg!("character constant too long for its type")),
        }
        match encoding {
            Encoding::Plain if units.len() > 1 => units.iter().fold(0, |high, &unit| high << 8 | unit as i32).into(),
            Encoding::Plain if char_is_signed => (last as i8).into(),
            Encoding::Wide => (last as i32).into(),
            _ => last.into(),
        }
    }

    /// Appends the code units of a string or character constant, without a terminator. `encoding` is that of the
    /// whole of which this literal may be a part.
    pub fn append_units(&mut self, spelling: &[u8], encoding: Encoding, units: &mut Vec<u32>) {
        let open = count_while(spelling, u8::is_ascii_alphanumeric);
        let mut rest = &spelling[open + 1..spelling.len() - 1];
        if spelling[..open].ends_with(b"R") {
            let delimiter = count_while(rest, |&byte| byte != b'(') + 1;
            return self.append_text(&rest[delimiter..rest.len() - delimiter], encoding, units);
        }
        while let Some(backslash) = memchr::memchr(b'\\', rest) {
            self.append_text(&rest[..backslash], encoding, units);
            rest = &rest[backslash + 1..];
            rest = &rest[self.escape(rest, encoding, units)..];
        }
        self.append_text(rest, encoding, units);
    }

    fn append_text(&mut self, text: &[u8], encoding: Encoding, units: &mut Vec<u32>) {
        if encoding.unit_bits() == 8 {
            return units.extend(text.iter().map(|&byte| u32::from(byte)));
        }
        match str::from_utf8(text) {
            Ok(text) => text.chars().for_each(|character| encoding.encode(character, units)),
            Err(_) => self.diagnostics.error(self.location, msg!("a wide literal must be valid UTF-8")),
        }
    }

    /// Decodes the escape sequence that follows a backslash, and returns its length.
    fn escape(&mut self, text: &[u8], encoding: Encoding, units: &mut Vec<u32>) -> usize {
        let Some(&letter) = text.first() else { return 0 };
        let simple = match letter {
            b'0'..=b'7' | b'x' | b'u' | b'U' => return self.numeric_escape(text, encoding, units),
            b'o' if self.is_delimited(text) => return self.numeric_escape(text, encoding, units),
            b'a' => 7,
            b'b' => 8,
            b'f' => 12,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'v' => 11,
            b'\\' | b'\'' | b'"' | b'?' => letter,
            b'e' | b'E' | b'(' | b'[' | b'{' | b'%' => {
                self.pedantic(msg!("non-ISO-standard escape sequence, '\\{0}'", char::from(letter)));
                if letter.is_ascii_alphabetic() { 27 } else { letter }
            }
            _ => {
                let message = msg!("unknown escape sequence: '\\{0}'", letter.escape_ascii());
                self.diagnostics.pedwarn(None, self.location, message);
                return 0;
            }
        };
        units.push(simple.into());
        1
    }

    fn is_delimited(&self, escape: &[u8]) -> bool {
        escape.get(1) == Some(&b'{') && (self.options.dialect == Dialect::Gnu || escape[0] != b'U')
    }

    fn numeric_escape(&mut self, text: &[u8], encoding: Encoding, units: &mut Vec<u32>) -> usize {
        let delimited = text[0].is_ascii_lowercase() && self.is_delimited(text);
        let (radix, start, most) = match text[0] {
            b'o' => (8, 2, usize::MAX),
            _ if delimited => (16, 2, usize::MAX),
            b'x' => (16, 1, usize::MAX),
            b'u' => (16, 1, 4),
            b'U' => (16, 1, 8),
            _ => (8, 0, 3),
        };
        let digits = text[start..].iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
        let (count, value, too_large) = digits.fold((0, 0u32, false), |(count, value, too_large), digit| {
            (count + 1, value.wrapping_mul(radix) + digit, too_large || value.checked_mul(radix).is_none())
        });
        let is_universal = text[0] | 0x20 == b'u';
        let end = start + count;
        if count == 0 || delimited && text.get(end) != Some(&b'}') || is_universal && !delimited && count < most {
            let message = msg!("incomplete escape sequence '\\{0}'", text[..end].escape_ascii());
            self.diagnostics.error(self.location, message);
            units.push(0);
            return end;
        }
        if delimited {
            self.pedantic(msg!("delimited escape sequences are an extension"));
        }
        if is_universal {
            self.universal_character(if too_large { u32::MAX } else { value }, encoding, units);
        } else {
            let mask = u32::MAX >> (32 - encoding.unit_bits());
            if too_large || value > mask {
                self.diagnostics.pedwarn(None, self.location, msg!("escape sequence out of range"));
            }
            units.push(value & mask);
        }
        end + usize::from(delimited)
    }

    fn universal_character(&mut self, code: u32, encoding: Encoding, units: &mut Vec<u32>) {
        if self.options.standard < Standard::C99 {
            self.diagnostics.warning(None, self.location, msg!("universal character names are only valid in C99"));
        }
        let is_basic = code < 0xa0 && !matches!(code, 0x24 | 0x40 | 0x60) && self.options.standard < Standard::C23;
        let character = char::from_u32(code).filter(|_| !is_basic);
        if character.is_none() {
            let message = msg!("U+{0} is not a valid universal character", format!("{code:04X}"));
            self.diagnostics.error(self.location, message);
        }
        encoding.encode(character.unwrap_or('?'), units);
    }
}
