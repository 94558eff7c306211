//! Errors about names that are not declared, with a guess at what was meant.

use crate::c::builtins;
use crate::c::sema::scope::{Entity, Space};
use crate::c::sema::{Checker, Name};
use crate::c::token::Symbol;
use crate::c::tree::DeclKind;
use crate::c::types::Type;
use crate::diagnostics::{Diagnostic, FixIt, Message, Warning, msg};
use crate::support::source::Location;

/// A unit compares only this many names in all, so that many errors stay cheap.
pub const MAX_COMPARISONS: usize = 500_000;

/// The names that people most often use without their header.
const HEADERS: &[(&str, &str)] = &[
    ("assert.h", "assert"),
    ("ctype.h", "isalnum isalpha isdigit islower isprint isspace isupper isxdigit tolower toupper"),
    ("errno.h", "errno"),
    ("limits.h", "CHAR_BIT INT_MAX INT_MIN LONG_MAX LONG_MIN UINT_MAX ULONG_MAX"),
    ("math.h", "ceil cos exp fabs floor log pow sin sqrt tan"),
    ("stdarg.h", "va_arg va_copy va_end va_list va_start"),
    ("stdbool.h", "bool false true"),
    ("stddef.h", "NULL offsetof ptrdiff_t size_t wchar_t"),
    ("stdint.h", "SIZE_MAX int8_t int16_t int32_t int64_t intptr_t uint8_t uint16_t uint32_t uint64_t uintptr_t"),
    (
        "stdio.h",
        "EOF FILE fclose fgets fopen fprintf getchar printf putchar puts scanf snprintf sprintf stderr stdin stdout",
    ),
    ("stdlib.h", "EXIT_FAILURE EXIT_SUCCESS abort abs atoi calloc exit free getenv malloc qsort realloc"),
    (
        "string.h",
        "memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strlen strncmp strncpy strrchr strstr",
    ),
];

impl Checker<'_> {
    /// The candidate that is the likeliest misspelling of `name`, if any is likely.
    fn nearest(&self, name: Symbol, candidates: impl Iterator<Item = Symbol>) -> Option<String> {
        let name = self.text(name);
        let limit = (name.len() + 1) / 3;
        let plausible = candidates
            .take(self.comparisons_left.get())
            .inspect(|_| self.comparisons_left.update(|left| left - 1))
            .map(|candidate| self.text(candidate))
            .filter(|candidate| {
                name.len() <= 64
                    && candidate.len().abs_diff(name.len()) <= limit
                    && (name.starts_with('_') || !candidate.starts_with('_'))
            });
        let distance = |candidate: &str| {
            if candidate.eq_ignore_ascii_case(&name) { 0 } else { strsim::osa_distance(candidate, &name) }
        };
        let (distance, nearest) =
            plausible.map(|candidate| (distance(&candidate), candidate)).min_by_key(|entry| entry.0)?;
        (distance <= limit && nearest != name).then(|| nearest.into_owned())
    }

    /// Reports `diagnostic` about an undeclared name, adding its header or the nearest name of a `wanted` kind.
    fn report_unknown(&mut self, mut diagnostic: Diagnostic, name: Symbol, wanted: impl Fn(DeclKind) -> bool) {
        let text = self.text(name);
        let visible = self.scopes.all().iter().rev().take(self.comparisons_left.get()).filter(|binding| {
            matches!(binding.entity, Entity::Ordinary(decl, ty) if wanted(self.tree[decl].kind) && !ty.is_error())
        });
        if let Some((header, _)) = HEADERS.iter().find(|entry| entry.1.split(' ').any(|known| known == text)) {
            diagnostic.notes.push((
                diagnostic.location,
                msg!(
                    "'{0}' is defined in header '<{1}>'; this is probably fixable by adding '#include <{1}>'",
                    text,
                    header
                ),
            ));
            diagnostic = diagnostic.with_fix_it(FixIt::AddFirstLine(format!("#include <{header}>")));
        } else if let Some(nearest) = self.nearest(name, visible.map(|binding| binding.name)) {
            diagnostic = suggesting(diagnostic, nearest);
        }
        self.diagnostics.report(diagnostic);
    }

    pub fn undeclared(&mut self, (name, location): Name) {
        let error = Diagnostic::error(location, msg!("'{0}' undeclared", self.text(name)));
        self.report_unknown(error, name, |kind| kind != DeclKind::Typedef);
    }

    pub fn implicit_function(&mut self, (name, location): Name) {
        if builtins::is_unsupported(&self.text(name)) {
            return self.error(location, msg!("'{0}' is not supported", self.text(name)));
        }
        let message = msg!("implicit declaration of function '{0}'", self.text(name));
        self.report_unknown(
            Diagnostic::permerror(Warning::ImplicitFunctionDeclaration, location, message),
            name,
            |kind| kind == DeclKind::Function,
        );
    }

    pub fn unknown_type_name(&mut self, (name, location): Name) {
        let error = Diagnostic::error(location, msg!("unknown type name '{0}'", self.text(name)));
        match self.scopes.find(name, Space::Tag).map(|binding| binding.entity) {
            Some(Entity::Tag(ty)) => self.diagnostics.report(suggesting(error, self.spell(ty))),
            _ => self.report_unknown(error, name, |kind| kind == DeclKind::Typedef),
        }
    }

    /// Explains why `ty` has no member `name`. The operator that asked for it is at `location`.
    pub fn missing_member(&mut self, ty: Type, (name, at): Name, location: Location) {
        let (types, text) = (self.types(), self.text(name));
        let error = |message: Message| Diagnostic::error(location, message);
        let diagnostic = match types.record(ty) {
            _ if ty.is_error() => return,
            None if types.pointee(ty).is_some_and(|pointee| types.is_record(pointee)) => {
                suggesting(error(msg!("request for member '{0}' in a pointer", text)), "->".to_string())
            }
            None => error(msg!("request for member '{0}' in something not a structure or union", text)),
            Some(_) if !types.is_complete(ty) => error(msg!("invalid use of undefined type '{0}'", self.spell(ty))),
            Some(record) => {
                let missing = Diagnostic::error(at, msg!("'{0}' has no member named '{1}'", self.spell(ty), text));
                match self.nearest(name, record.fields.iter().filter_map(|&field| types[field].name)) {
                    Some(nearest) => suggesting(missing, nearest),
                    None => missing,
                }
            }
        };
        self.diagnostics.report(diagnostic);
    }
}

fn suggesting(mut diagnostic: Diagnostic, replacement: String) -> Diagnostic {
    diagnostic.message = msg!("{0}; did you mean '{1}'?", diagnostic.message, replacement);
    diagnostic.with_fix_it(FixIt::Replace(replacement))
}
