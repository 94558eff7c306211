//! The table of warnings, and the options that turn each on, off or into an error.

use super::{Diagnostic, Message, Severity, msg, translatable};
use crate::support::source::SourceMap;

/// Stands in the table for "on unless turned off".
const DEFAULT: &str = "";

macro_rules! warnings {
    ($($variant:ident $name:literal [$($group:expr),*] $help:literal;)*) => {
        /// A warning that has a `-W` flag.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Warning { $($variant),* }

        impl Warning {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        const TABLE: &[(&str, &[&str], &str)] = &[$(($name, &[$($group),*], $help)),*];
    };
}

// Each line has the flag without `-W`, the flags that imply it, and its help text.
warnings! {
    Address "address" ["all"] "Warn about tests of addresses that are never null, and comparisons with string literals";
    ArrayBounds "array-bounds" ["all"] "Warn about constant indexes outside an array";
    ForbiddenCall "attribute-warning" [DEFAULT] "Warn about calls to functions with the attribute 'warning'";
    Attributes "attributes" [DEFAULT] "Warn about attributes that are unknown or misplaced";
    BuiltinDeclarationMismatch "builtin-declaration-mismatch" [DEFAULT] "Warn when a library function is given another type";
    BuiltinMacroRedefined "builtin-macro-redefined" [DEFAULT] "Warn when a built-in macro is redefined or undefined";
    C11C23Compat "c11-c23-compat" ["pedantic"] "Let '-pedantic' report features of C23 in older dialects";
    C90C99Compat "c90-c99-compat" ["pedantic"] "Let '-pedantic' report features of C99 in older dialects";
    C99C11Compat "c99-c11-compat" ["pedantic"] "Let '-pedantic' report features of C11 in older dialects";
    CastQual "cast-qual" [] "Warn about casts that drop a qualifier";
    CharSubscripts "char-subscripts" ["all"] "Warn about subscripts of type 'char'";
    Comment "comment" ["all", "comments"] "Warn about '/*' within a comment, and '//' comments over several lines";
    CompareDistinctPointerTypes "compare-distinct-pointer-types" [DEFAULT] "Warn about comparing unrelated pointers";
    Conversion "conversion" [] "Warn about implicit conversions that may change a value";
    Cpp "cpp" [DEFAULT] "Show the text of '#warning' directives";
    DanglingElse "dangling-else" ["all", "parentheses"] "Warn when an 'else' could be read as belonging to an outer 'if'";
    DeclarationAfterStatement "declaration-after-statement" [] "Warn about declarations that follow a statement";
    DeclarationMissingParameterType "declaration-missing-parameter-type" [DEFAULT] "Warn about parameter names without types";
    DateTime "date-time" [] "Warn about uses of '__DATE__', '__TIME__' and '__TIMESTAMP__'";
    Deprecated "deprecated" [DEFAULT] "Warn about deprecated features";
    DeprecatedDeclarations "deprecated-declarations" [DEFAULT] "Warn about uses of what is marked 'deprecated'";
    DiscardedQualifiers "discarded-qualifiers" [DEFAULT] "Warn when a pointer conversion drops a qualifier";
    DivByZero "div-by-zero" [DEFAULT] "Warn about integer division by zero";
    DuplicateDeclSpecifier "duplicate-decl-specifier" ["all"] "Warn about repeated qualifiers";
    EmptyBody "empty-body" ["extra"] "Warn about an empty body of 'if' or 'else'";
    EndifLabels "endif-labels" [DEFAULT] "Warn about text after '#else' and '#endif'";
    ExpansionToDefined "expansion-to-defined" ["extra", "pedantic"] "Warn when a macro in '#if' expands to 'defined'";
    FloatConversion "float-conversion" ["conversion"] "Warn about implicit conversions that lose floating precision";
    Format "format" ["all"] "Check the arguments of printf and scanf against their format";
    FormatExtraArgs "format-extra-args" ["all", "format"] "Warn about arguments that a format does not use";
    FormatSecurity "format-security" [] "Warn about a format that is no literal and has no arguments";
    ImplicitFallthrough "implicit-fallthrough" ["extra"] "Warn when one case of a switch runs into the next";
    ImplicitFunctionDeclaration "implicit-function-declaration" [DEFAULT, "implicit"] "Warn about calls of undeclared functions";
    ImplicitInt "implicit-int" [DEFAULT, "implicit"] "Warn about declarations without a type";
    IncompatiblePointerTypes "incompatible-pointer-types" [DEFAULT] "Warn about implicit conversions between unrelated pointers";
    IntConversion "int-conversion" [DEFAULT] "Warn about implicit conversions between integers and pointers";
    IntToPointerCast "int-to-pointer-cast" [DEFAULT] "Warn about casts to a pointer from an integer of another size";
    LogicalNotParentheses "logical-not-parentheses" ["all"] "Warn about '!' on the left of a comparison";
    LongLong "long-long" ["pedantic"] "Warn about 'long long' before C99";
    Main "main" ["all", "pedantic"] "Warn about a suspicious declaration of 'main'";
    MaybeUninitialized "maybe-uninitialized" ["all", "extra", "uninitialized"] "Warn when some path reads a variable before storing in it";
    MissingDeclarations "missing-declarations" [] "Warn about global functions defined without an earlier declaration";
    MissingPrototypes "missing-prototypes" [] "Warn about global functions defined without an earlier prototype";
    Multichar "multichar" [DEFAULT] "Warn about character constants of several characters";
    Nonnull "nonnull" ["all"] "Warn about null arguments for parameters marked 'nonnull'";
    OldStyleDefinition "old-style-definition" [] "Warn about functions defined without a prototype";
    Overflow "overflow" [DEFAULT] "Warn about overflow in constant expressions";
    OverrideInit "override-init" ["extra"] "Warn when an initializer overrides an earlier one";
    Parentheses "parentheses" ["all"] "Warn where missing parentheses often hide a mistake";
    Pedantic "pedantic" [] "Warn about all that strict ISO C forbids";
    PointerArith "pointer-arith" ["pedantic"] "Warn about arithmetic on pointers to 'void' or to functions";
    PointerSign "pointer-sign" ["all", "pedantic"] "Warn about conversions between pointers that differ in signedness";
    PointerToIntCast "pointer-to-int-cast" [DEFAULT] "Warn about casts from a pointer to an integer of another size";
    Pragmas "pragmas" [DEFAULT] "Warn about malformed pragmas";
    ReturnLocalAddr "return-local-addr" [DEFAULT] "Warn about returning the address of a local variable";
    ReturnMismatch "return-mismatch" [DEFAULT] "Warn about 'return' with a value in a 'void' function, and the reverse";
    ReturnType "return-type" ["all"] "Warn when a function can end without returning its value";
    Shadow "shadow" [] "Warn when a local declaration hides another";
    ShiftCountNegative "shift-count-negative" [DEFAULT] "Warn about negative shift counts";
    ShiftCountOverflow "shift-count-overflow" [DEFAULT] "Warn about shift counts of the type's width or more";
    ShiftOverflow "shift-overflow" [DEFAULT] "Warn about constant left shifts that overflow";
    SignCompare "sign-compare" ["extra"] "Warn when a comparison converts a signed value to unsigned";
    SignConversion "sign-conversion" ["conversion"] "Warn about implicit conversions that may change a sign";
    SizeofArrayArgument "sizeof-array-argument" [DEFAULT] "Warn about 'sizeof' of a parameter declared as an array";
    StrictPrototypes "strict-prototypes" [] "Warn about function declarators without parameter types";
    Switch "switch" ["all"] "Warn when a switch without 'default' misses an enumerator, or a case is none";
    SwitchDefault "switch-default" [] "Warn about a switch without 'default'";
    SwitchEnum "switch-enum" [] "Warn when a switch misses an enumerator, even if it has 'default'";
    Trigraphs "trigraphs" [DEFAULT] "Warn about trigraphs that are ignored";
    Undef "undef" [] "Warn when '#if' evaluates a name that is not a macro";
    Uninitialized "uninitialized" ["all", "extra"] "Warn when a variable is read before anything is stored in it";
    UnknownPragmas "unknown-pragmas" ["all"] "Warn about pragmas that are not understood";
    UnusedButSetParameter "unused-but-set-parameter" ["extra"] "Warn about parameters that are assigned and never read";
    UnusedButSetVariable "unused-but-set-variable" ["all", "unused"] "Warn about variables that are assigned and never read";
    UnusedConstVariable "unused-const-variable" ["all", "unused", "unused-variable"] "Warn about static constants of the main file that are never used";
    UnusedFunction "unused-function" ["all", "unused"] "Warn about static functions that are never used";
    UnusedLabel "unused-label" ["all", "unused"] "Warn about labels that are never used";
    UnusedLocalTypedefs "unused-local-typedefs" ["all", "unused"] "Warn about local typedefs that are never used";
    UnusedMacros "unused-macros" [] "Warn about macros of the main file that are never used";
    UnusedParameter "unused-parameter" ["extra"] "Warn about parameters that are never used";
    UnusedResult "unused-result" [DEFAULT] "Warn when the result of a function marked 'warn_unused_result' is dropped";
    UnusedValue "unused-value" ["all", "unused"] "Warn about expressions whose value is dropped and that have no effect";
    UnusedVariable "unused-variable" ["all", "unused"] "Warn about variables that are never used";
    Varargs "varargs" [DEFAULT] "Warn about questionable uses of 'va_start'";
    VariadicMacros "variadic-macros" ["pedantic"] "Warn about variadic macros that the chosen standard lacks";
    Vla "vla" [] "Warn about variable-length arrays";
}

impl Warning {
    /// The flags that only stand for others, each with its help.
    pub const GROUPS: &[(&str, &str)] = &[
        ("all", translatable!("Give the warnings that suit most code")),
        ("extra", translatable!("Give further warnings, which -Wall leaves out")),
        ("implicit", translatable!("Warn about implicit types and implicit declarations")),
        ("unused", translatable!("Warn about what is never used")),
    ];

    /// The flag without `-W`.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].0
    }

    pub fn help(self) -> &'static str {
        TABLE[self as usize].2
    }

    fn groups(self) -> &'static [&'static str] {
        TABLE[self as usize].1
    }

    pub fn is_default(self) -> bool {
        self.groups().contains(&DEFAULT)
    }

    /// The other flags that turn it on.
    pub fn enabling_flags(self) -> impl Iterator<Item = &'static str> {
        self.groups().iter().copied().filter(|&flag| flag != DEFAULT)
    }

    /// The table's own copy of `name`, if that is a warning or a group of them.
    pub fn known_flag(name: &str) -> Option<&'static str> {
        let mut flags = TABLE.iter().flat_map(|(own, groups, _)| std::iter::once(own).chain(*groups));
        flags.find(|&&flag| flag == name && flag != DEFAULT).copied()
    }

    /// A complaint about the unknown flag `-WNAME`, if it is a slip of the pen away from a known one.
    pub fn misspelling(name: &str) -> Option<Message> {
        let is_close = |known: &&str| name.len() > 4 && strsim::osa_distance(name, known) == 1;
        let meant = TABLE.iter().map(|row| row.0).chain(Self::GROUPS.iter().map(|group| group.0)).find(is_close)?;
        Some(msg!("unknown warning option '-W{0}'; did you mean '-W{1}'?", name, meant))
    }

    fn named_by(flag: &str) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |warning| warning.name() == flag || warning.groups().contains(&flag))
    }
}

/// What becomes of a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disposition {
    Ignored,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, Default)]
struct Setting {
    enabled: bool,
    /// The warning's own flag was given, which outranks its groups whatever their order.
    explicit: bool,
    ever_enabled: bool,
    as_error: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct WarningOptions {
    /// `-w`
    pub inhibit: bool,
    /// `-Werror`
    pub all_errors: bool,
    /// `-pedantic-errors`, which goes with `apply("pedantic")`.
    pub pedantic_errors: bool,
    /// `-fpermissive`
    pub permissive: bool,
    /// `-Wsystem-headers`
    pub system_headers: bool,
    /// Notes about flags that were ignored.
    pub misspellings: Vec<Message>,
    settings: Vec<Setting>,
}

impl Default for WarningOptions {
    fn default() -> Self {
        let setting = |warning: &Warning| Setting { enabled: warning.is_default(), ..Setting::default() };
        Self {
            inhibit: false,
            all_errors: false,
            pedantic_errors: false,
            permissive: false,
            system_headers: false,
            misspellings: Vec::new(),
            settings: Warning::ALL.iter().map(setting).collect(),
        }
    }
}

impl WarningOptions {
    /// Applies what follows `-W` in a flag, such as `all`, `no-undef` or `error=comment`.
    pub fn apply(&mut self, flag: &str) {
        let (flag, on) = flag.strip_prefix("no-").map_or((flag, true), |rest| (rest, false));
        let error_for = flag.strip_prefix("error=");
        let mut parts = error_for.unwrap_or(flag).splitn(2, '=');
        let (name, level) = (parts.next().unwrap_or_default(), parts.next());
        match name {
            "error" => self.all_errors = on,
            "system-headers" => self.system_headers = on,
            _ if Warning::known_flag(name).is_none() => self.misspellings.extend(Warning::misspelling(name)),
            _ if error_for.is_none() => self.enable(name, on && level != Some("0")),
            _ if on => self.set_disposition(name, Disposition::Error),
            _ => self.set_as_error(name, false),
        }
    }

    fn enable(&mut self, flag: &str, on: bool) {
        for warning in Warning::named_by(flag) {
            let (setting, explicit) = (&mut self.settings[warning as usize], warning.name() == flag);
            if explicit || !setting.explicit {
                *setting = Setting { enabled: on, explicit, ever_enabled: setting.ever_enabled | on, ..*setting };
            }
        }
    }

    fn set_as_error(&mut self, flag: &str, as_error: bool) {
        Warning::named_by(flag).for_each(|warning| self.settings[warning as usize].as_error = Some(as_error));
    }

    pub(super) fn set_disposition(&mut self, flag: &str, disposition: Disposition) {
        self.enable(flag, disposition != Disposition::Ignored);
        self.set_as_error(flag, disposition == Disposition::Error);
    }

    pub(super) fn restore(&mut self, saved: &Self) {
        for (setting, saved) in self.settings.iter_mut().zip(&saved.settings) {
            *setting = Setting { ever_enabled: setting.ever_enabled, ..*saved };
        }
    }

    pub fn is_enabled(&self, warning: Warning) -> bool {
        self.settings[warning as usize].enabled
    }

    pub(super) fn was_ever_enabled(&self, warning: Warning) -> bool {
        self.settings[warning as usize].ever_enabled
    }

    pub(super) fn disposition(&self, diagnostic: &Diagnostic, sources: &SourceMap) -> Disposition {
        let always = Setting { enabled: true, ..Setting::default() };
        let setting = diagnostic.flag.map_or(always, |flag| self.settings[flag as usize]);
        let error_by_nature = match diagnostic.severity {
            Severity::Error | Severity::Fatal => return Disposition::Error,
            Severity::Note => return Disposition::Warning,
            Severity::Warning => false,
            Severity::Pedwarn => self.pedantic_errors,
            Severity::Permerror => self.pedantic_errors || !self.permissive,
        };
        let is_error = setting.as_error.unwrap_or(error_by_nature || self.all_errors);
        let is_hard = diagnostic.severity == Severity::Permerror && error_by_nature && is_error;
        let is_quiet =
            !self.system_headers && diagnostic.flag != Some(Warning::Cpp) && sources.is_system(diagnostic.location);
        match (setting.enabled && (is_hard || !(self.inhibit || is_quiet)), is_error) {
            (false, _) => Disposition::Ignored,
            (true, false) => Disposition::Warning,
            (true, true) => Disposition::Error,
        }
    }
}
