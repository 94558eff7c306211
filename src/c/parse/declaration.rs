//! The translation unit, declarations and function definitions.

use super::keyword::Keyword;
use super::{Parsed, Parser};
use crate::c::sema::{Attribute, Context, Declarator, Specifiers, StorageClass};
use crate::c::token::{Punct, TokenKind};
use crate::c::tree::StmtId;
use crate::diagnostics::msg;
use crate::options::Standard;

impl Parser<'_> {
    /// `external-declaration*`
    pub(super) fn translation_unit(&mut self) {
        if self.at_end() && self.pragmas.is_empty() {
            self.sema.pedantic(self.location(), msg!("ISO C forbids an empty translation unit"));
        }
        loop {
            self.obey_pragmas();
            if self.at_end() {
                return;
            }
            self.recovering(Self::external_declaration);
        }
    }

    /// `declaration | function-definition | "asm" "(" string-literal ")" ";" | ";"`
    fn external_declaration(&mut self) -> Parsed<()> {
        let location = self.location();
        if self.eat_keyword(Keyword::Extension) {
            return self.as_extension(Self::external_declaration);
        }
        if self.eat(Punct::Semicolon) {
            self.sema.pedantic(location, msg!("ISO C does not allow extra ';' outside of a function"));
            return Ok(());
        }
        if self.eat_keyword(Keyword::Asm) {
            let text = self.parenthesized(Self::string_text)?;
            self.sema.tree.top_level_asm.push(text);
            return self.expect(Punct::Semicolon).map(drop);
        }
        if self.sema.options.cuda
            && self.peek_ahead(1).kind == TokenKind::String
            && self.eat_keyword(Keyword::Storage(StorageClass::Extern))
        {
            return self.linkage_specification();
        }
        let attributes = self.standard_attributes()?;
        self.declaration(Context::File, attributes, &mut Vec::new())
    }

    /// `string-literal (external-declaration | "{" external-declaration* "}")`, after `extern`. No name is ever mangled.
    fn linkage_specification(&mut self) -> Parsed<()> {
        let location = self.location();
        if self.string_text()? != b"C" {
            self.sema.error(location, msg!("the only linkage that is supported is \"C\""));
        }
        if !self.eat(Punct::LeftBrace) {
            return self.nested(Self::external_declaration);
        }
        while !self.at_end() && !self.at(Punct::RightBrace) {
            self.recovering(|parser| parser.nested(Self::external_declaration));
            self.obey_pragmas();
        }
        self.expect(Punct::RightBrace).map(drop)
    }

    /// `specifiers (init-declarator ("," init-declarator)*)? ";" | function-definition | static-assertion`, after the
    /// attributes `leading`. What it does at run time is added to `statements`.
    pub(super) fn declaration(
        &mut self,
        context: Context,
        leading: Vec<Attribute>,
        statements: &mut Vec<StmtId>,
    ) -> Parsed<()> {
        if self.keyword() == Some(Keyword::StaticAssert) && leading.is_empty() {
            return self.static_assertion();
        }
        let outer_sizes = std::mem::take(&mut self.sema.pending_sizes);
        let mut specifiers = self.specifiers(context, leading)?;
        if self.eat(Punct::Semicolon) {
            self.sema.empty_declaration(&specifiers, statements);
        } else {
            self.init_declarators(context, &mut specifiers, statements)?;
        }
        self.sema.pending_sizes = outer_sizes;
        Ok(())
    }

    fn init_declarators(
        &mut self,
        context: Context,
        specifiers: &mut Specifiers,
        statements: &mut Vec<StmtId>,
    ) -> Parsed<()> {
        let mut declarator = self.declarator(context)?;
        let lists_parameters = self.keyword() != Some(Keyword::Attribute) && self.at_specifiers();
        if declarator.parameters().is_some_and(|list| self.at(Punct::LeftBrace) || lists_parameters && !list.prototyped)
        {
            return self.function_definition(context, specifiers, declarator, statements);
        }
        if !specifiers.any && specifiers.attributes.is_empty() {
            self.sema.pedwarn(None, specifiers.location, msg!("data definition has no type or storage class"));
        }
        loop {
            self.init_declarator(context, specifiers, declarator, statements)?;
            if !self.at(Punct::Comma) {
                return self.end_of_declaration();
            }
            let comma = self.advance().location;
            if specifiers.is_underspecified() {
                self.sema.error(comma, msg!("'auto' and 'constexpr' may only be used with a single declarator"));
            }
            declarator = self.declarator(context)?;
        }
    }

    fn end_of_declaration(&mut self) -> Parsed<()> {
        // A keyword most likely starts the next statement or declaration.
        match self.at(Punct::Semicolon) || self.keyword().is_some() {
            true => self.expect(Punct::Semicolon).map(drop),
            false => Err(self.expected(msg!("'=', ',' or ';'"))),
        }
    }

    /// `declarator ("asm" "(" string-literal ")")? attribute* ("=" initializer)?`, after the declarator.
    fn init_declarator(
        &mut self,
        context: Context,
        specifiers: &mut Specifiers,
        mut declarator: Declarator,
        statements: &mut Vec<StmtId>,
    ) -> Parsed<()> {
        if self.eat_keyword(Keyword::Asm) {
            let name = self.parenthesized(Self::string_text)?;
            declarator.asm_name = Some(self.sema.names.intern(name));
        }
        self.gnu_attributes(&mut declarator.attributes)?;
        let initialized = self.eat(Punct::Equal);
        let mut inferred_from = None;
        if specifiers.inferred && self.sema.begin_inference(specifiers, &declarator, initialized) {
            let value = self.assignment_expression()?;
            inferred_from = Some(self.sema.infer_type(specifiers, &declarator, value));
        }
        let decl = self.sema.declare(context, specifiers, declarator, initialized);
        self.sema.flush_sizes(statements);
        let initializer = match inferred_from {
            Some(value) => Some(self.sema.initializer_from(decl, value)),
            None if initialized => Some(self.initializer(decl)?),
            None => None,
        };
        statements.extend(self.sema.finish_declaration(decl, specifiers, initializer));
        Ok(())
    }

    /// `declaration* compound-statement`, after the declarator.
    fn function_definition(
        &mut self,
        context: Context,
        specifiers: &Specifiers,
        declarator: Declarator,
        statements: &mut Vec<StmtId>,
    ) -> Parsed<()> {
        let function = self.sema.begin_function(context, specifiers, declarator, statements);
        while self.at_specifiers() {
            self.recovering(Self::old_style_declaration);
        }
        let mut body = self.sema.begin_function_body();
        let end = self.block_items(&mut body);
        self.sema.finish_function(body, *end.as_ref().unwrap_or(&self.location()));
        statements.extend(self.sema.finish_declaration(function, specifiers, None));
        end.map(drop)
    }

    /// `specifiers declarator ("," declarator)* ";"`
    fn old_style_declaration(&mut self) -> Parsed<()> {
        let specifiers = self.specifiers(Context::Parameter, Vec::new())?;
        if self.at(Punct::Semicolon) {
            self.sema.pedwarn(None, specifiers.location, msg!("empty declaration"));
        } else {
            self.comma_separated(|parser| {
                let mut declarator = parser.declarator(Context::Block)?;
                parser.gnu_attributes(&mut declarator.attributes)?;
                parser.sema.declare_old_style_parameter(&specifiers, declarator);
                Ok(())
            })?;
        }
        self.end_of_declaration()
    }

    /// `"_Static_assert" "(" constant-expression ("," string-literal)? ")" ";"`
    pub(super) fn static_assertion(&mut self) -> Parsed<()> {
        let location = self.take_keyword();
        let (test, text) = self.parenthesized(|parser| {
            let test = parser.conditional_expression()?;
            if !parser.eat(Punct::Comma) {
                parser.sema.require(Standard::C23, location, || msg!("omitting the string in '_Static_assert'"));
                return Ok((test, None));
            }
            let pieces = parser.string_pieces()?;
            Ok((test, Some(pieces.iter().map(|piece| piece.text(parser.sema.names)).collect::<Vec<_>>().join(" "))))
        })?;
        if self.sema.integer_constant(test, msg!("expression in static assertion")) == Some(0) {
            let message =
                text.map_or(msg!("static assertion failed"), |text| msg!("static assertion failed: {0}", text));
            self.sema.error(location, message);
        }
        self.expect(Punct::Semicolon).map(drop)
    }
}
