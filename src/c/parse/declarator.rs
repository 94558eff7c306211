//! Declarators, parameter lists and type names.

use super::keyword::Keyword;
use super::{Parsed, Parser, SyntaxError};
use crate::c::sema::{ArrayDeclarator, Attribute, Context, Declarator, Derivation, Parameters, StorageClass, TypeName};
use crate::c::token::Punct;
use crate::c::types::Qualifiers;
use crate::diagnostics::msg;
use crate::options::Standard;

impl Parser<'_> {
    /// `specifiers abstract-declarator?`
    pub(super) fn type_name(&mut self) -> Parsed<TypeName> {
        let name = self.literal_type_name()?;
        Ok(self.sema.plain_type_name(name))
    }

    /// A type name that may have the storage classes and alignment of a compound literal.
    pub(super) fn literal_type_name(&mut self) -> Parsed<TypeName> {
        let outer_sizes = std::mem::take(&mut self.sema.pending_sizes);
        let specifiers = self.specifiers(Context::TypeName, Vec::new())?;
        if !specifiers.any && specifiers.attributes.is_empty() {
            return Err(self.expected(msg!("specifier-qualifier-list")));
        }
        let declarator = self.declarator(Context::TypeName)?;
        let name = self.sema.type_name(&specifiers, declarator);
        self.sema.pending_sizes = outer_sizes;
        Ok(name)
    }

    /// A declarator, which is abstract in a type name and may be so in a parameter.
    pub(super) fn declarator(&mut self, context: Context) -> Parsed<Declarator> {
        let mut declarator = Declarator::new(self.location());
        self.gnu_attributes(&mut declarator.attributes)?;
        self.pointer_declarator(context, &mut declarator)?;
        Ok(declarator)
    }

    /// `"*" qualifier* declarator | direct-declarator`
    fn pointer_declarator(&mut self, context: Context, declarator: &mut Declarator) -> Parsed<()> {
        if !self.eat(Punct::Star) {
            return self.direct_declarator(context, declarator);
        }
        let mut attributes = self.standard_attributes()?;
        let qualifiers = self.qualifier_list(&mut attributes)?;
        self.nested(|parser| parser.pointer_declarator(context, declarator))?;
        declarator.add_attributes(attributes);
        declarator.derivations.push(Derivation::Pointer(qualifiers));
        Ok(())
    }

    /// `(qualifier | attribute)*`
    fn qualifier_list(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<Qualifiers> {
        let mut qualifiers = Qualifiers::empty();
        loop {
            self.gnu_attributes(attributes)?;
            let Some(Keyword::Qualifier(qualifier)) = self.keyword() else { return Ok(qualifiers) };
            let location = self.take_keyword();
            self.sema.add_qualifier(&mut qualifiers, qualifier, location);
        }
    }

    /// `(identifier | "(" declarator ")")? ("[" array-size "]" | "(" parameters ")")*`
    fn direct_declarator(&mut self, context: Context, declarator: &mut Declarator) -> Parsed<()> {
        let needs_name = !matches!(context, Context::TypeName | Context::Parameter);
        if context != Context::TypeName
            && let Some((name, location)) = self.optional_identifier()
        {
            (declarator.name, declarator.location) = (Some(name), location);
            declarator.attributes.extend(self.standard_attributes()?);
        } else if self.eat(Punct::LeftParen) {
            let mut attributes = Vec::new();
            self.gnu_attributes(&mut attributes)?;
            let opens_parameters =
                self.at(Punct::RightParen) || self.at(Punct::Ellipsis) || self.at_standard_attributes();
            if !needs_name && (opens_parameters || self.at_specifiers()) {
                self.function_suffix(attributes, false, declarator)?;
            } else {
                self.nested(|parser| parser.pointer_declarator(context, declarator))?;
                self.expect(Punct::RightParen)?;
                declarator.add_attributes(attributes);
            }
        } else if needs_name {
            return Err(self.expected(msg!("identifier or '('")));
        }
        loop {
            if self.eat(Punct::LeftParen) {
                self.function_suffix(Vec::new(), declarator.name.is_some(), declarator)?;
            } else if self.at(Punct::LeftBracket) && !self.at_standard_attributes() {
                let array = self.nested(Self::array_suffix)?;
                declarator.add_attributes(self.standard_attributes()?);
                declarator.derivations.push(Derivation::Array(array));
            } else {
                return Ok(());
            }
        }
    }

    /// `"[" "static"? qualifier* "static"? (assignment-expression | "*")? "]"`
    fn array_suffix(&mut self) -> Parsed<ArrayDeclarator> {
        let location = self.advance().location;
        let is_static = Keyword::Storage(StorageClass::Static);
        let mut at_least = self.eat_keyword(is_static);
        let mut attributes = Vec::new();
        let qualifiers = self.qualifier_list(&mut attributes)?;
        self.sema.ignore_attributes(&attributes);
        at_least = at_least || self.eat_keyword(is_static);
        let star = !at_least && self.peek_ahead(1).is(Punct::RightBracket) && self.eat(Punct::Star);
        let length = if self.at(Punct::RightBracket) && !at_least { None } else { Some(self.assignment_expression()?) };
        self.expect(Punct::RightBracket)?;
        Ok(ArrayDeclarator { length, star, at_least, qualifiers, location })
    }

    /// `(identifier-list | parameter-list)? ")"`, after the `(` and the attributes `leading`.
    fn function_suffix(&mut self, leading: Vec<Attribute>, named: bool, declarator: &mut Declarator) -> Parsed<()> {
        let mut parameters = self.sema.begin_parameters();
        let follower = self.peek_ahead(1);
        let lists_names = named
            && self.name_of(self.peek()).is_some_and(|name| !self.sema.is_typedef(name))
            && (follower.is(Punct::Comma) || follower.is(Punct::RightParen));
        let parsed = if lists_names {
            self.comma_separated(Self::identifier).map(|names| parameters.identifiers = names)
        } else {
            self.nested(|parser| parser.parameter_list(leading, &mut parameters))
        };
        self.sema.finish_parameters(&mut parameters);
        parsed?;
        self.expect(Punct::RightParen)?;
        if parameters.prototyped {
            declarator.add_attributes(self.standard_attributes()?);
        }
        declarator.derivations.push(Derivation::Function(Box::new(parameters)));
        Ok(())
    }

    /// `parameter ("," parameter)* ("," "...")? | "..."`, or nothing. GNU C lets `parameter ";"` declare one early.
    fn parameter_list(&mut self, mut leading: Vec<Attribute>, parameters: &mut Parameters) -> Parsed<()> {
        self.gnu_attributes(&mut leading)?;
        if self.at(Punct::RightParen) {
            return Ok(());
        }
        parameters.prototyped = true;
        loop {
            let location = self.location();
            if self.eat(Punct::Ellipsis) {
                if parameters.declared.is_empty() {
                    self.sema.require(Standard::C23, location, || msg!("'...' without a named parameter before it"));
                }
                parameters.variadic = true;
                return Ok(());
            }
            leading.extend(self.standard_attributes()?);
            if !self.at_specifiers() && leading.iter().all(|attribute| attribute.standard) {
                return Err(self.missing_parameter_type());
            }
            let specifiers = self.specifiers(Context::Parameter, std::mem::take(&mut leading))?;
            let mut declarator = self.declarator(Context::Parameter)?;
            self.gnu_attributes(&mut declarator.attributes)?;
            self.sema.add_parameter(parameters, &specifiers, declarator);
            if self.at(Punct::Semicolon) && self.starts_type_name(self.peek_ahead(1)) {
                self.advance();
                self.sema.forward_parameters(parameters, location);
            } else if !self.eat(Punct::Comma) {
                return Ok(());
            }
        }
    }

    fn missing_parameter_type(&mut self) -> SyntaxError {
        match self.optional_identifier() {
            Some(name) => self.sema.unknown_type_name(name),
            None => return self.expected(msg!("declaration specifiers or '...'")),
        }
        SyntaxError
    }
}
