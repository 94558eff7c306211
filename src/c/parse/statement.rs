//! Statements and labels.

use super::keyword::Keyword;
use super::{Parsed, Parser};
use crate::c::sema::{Attribute, Context};
use crate::c::token::{Punct, TokenKind};
use crate::c::tree::{ExprId, Loop, StmtId, StmtKind};
use crate::diagnostics::{Warning, msg};
use crate::options::Standard;
use crate::support::source::Location;

/// What the previous item of a block was.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Declaration,
    Label,
    Statement,
}

impl Parser<'_> {
    /// Runs `contents` in a new block, and makes one statement of those that it adds.
    fn block(&mut self, contents: impl FnOnce(&mut Self, &mut Vec<StmtId>) -> Parsed<()>) -> Parsed<StmtId> {
        let (location, mut statements) = (self.location(), Vec::new());
        let block = self.sema.begin_block();
        let parsed = self.nested(|parser| contents(parser, &mut statements));
        let block = self.sema.finish_block(block, statements, location);
        parsed.map(|()| block)
    }

    /// From C99 on, selection and iteration statements are blocks, and so are their bodies.
    fn implicit_block(&mut self, contents: impl FnOnce(&mut Self, &mut Vec<StmtId>) -> Parsed<()>) -> Parsed<StmtId> {
        if self.sema.options.standard >= Standard::C99 {
            return self.block(contents);
        }
        let (location, mut statements) = (self.location(), Vec::new());
        self.nested(|parser| contents(parser, &mut statements))?;
        Ok(self.sema.sequence(statements, Vec::new(), location))
    }

    /// `"{" local-labels* block-item* "}"`, in the current scope. Returns where it ends.
    pub(super) fn block_items(&mut self, statements: &mut Vec<StmtId>) -> Parsed<Location> {
        self.expect(Punct::LeftBrace)?;
        while self.eat_keyword(Keyword::Label) {
            for name in self.comma_separated(Self::identifier)? {
                self.sema.declare_local_label(name);
            }
            self.expect(Punct::Semicolon)?;
        }
        let mut previous = Item::Declaration;
        loop {
            self.obey_pragmas();
            if self.at(Punct::RightBrace) || self.at_end() {
                break;
            }
            self.recovering(|parser| parser.block_item(previous, statements).map(|item| previous = item));
        }
        if previous == Item::Label {
            self.sema.require(Standard::C23, self.location(), || msg!("a label at the end of a compound statement"));
        }
        self.expect(Punct::RightBrace)
    }

    fn at_declaration(&self) -> bool {
        self.keyword() == Some(Keyword::StaticAssert) || self.at_specifiers()
    }

    /// Whether `__extension__` starts a declaration here, and not an expression.
    fn at_extension_declaration(&mut self) -> bool {
        let start = self.position;
        while self.keyword() == Some(Keyword::Extension) {
            self.advance();
        }
        let found = self.position > start && (self.at_declaration() || self.at_standard_attributes());
        self.position = if found { self.position } else { start };
        found
    }

    /// `label | declaration | unlabeled-statement`
    fn block_item(&mut self, previous: Item, statements: &mut Vec<StmtId>) -> Parsed<Item> {
        let location = self.location();
        if self.at_extension_declaration() {
            return self.as_extension(|parser| parser.block_item(previous, statements));
        }
        let is_attribute_declaration = self.at_standard_attributes();
        let attributes = self.any_attributes()?;
        if self.at_label() {
            self.label(attributes, statements)?;
            return Ok(Item::Label);
        }
        let is_attribute_declaration = is_attribute_declaration && self.at(Punct::Semicolon);
        let has_gnu_attributes = attributes.iter().any(|attribute| !attribute.standard);
        if !(self.at_declaration() || has_gnu_attributes && self.name_of(self.peek()).is_some()) {
            self.unlabeled_statement(&attributes, statements)?;
            return Ok(if is_attribute_declaration { Item::Declaration } else { Item::Statement });
        }
        match previous {
            Item::Label => self.sema.require(Standard::C23, location, || msg!("a label before a declaration")),
            Item::Statement => self.sema.declaration_after_statement(location),
            Item::Declaration => {}
        }
        self.declaration(Context::Block, attributes, statements)?;
        Ok(Item::Declaration)
    }

    fn at_label(&self) -> bool {
        matches!(self.keyword(), Some(Keyword::Case | Keyword::Default))
            || self.peek_ahead(1).is(Punct::Colon) && self.name_of(self.peek()).is_some()
    }

    /// `(identifier | "case" constant-expression ("..." constant-expression)? | "default") ":"`
    fn label(&mut self, mut attributes: Vec<Attribute>, statements: &mut Vec<StmtId>) -> Parsed<()> {
        let location = self.location();
        let label = if let Some(name) = self.optional_identifier() {
            self.advance();
            self.gnu_attributes(&mut attributes)?;
            self.sema.define_label(name)
        } else if self.eat_keyword(Keyword::Default) {
            self.expect(Punct::Colon)?;
            self.sema.default_label(location)
        } else {
            self.advance();
            let low = self.conditional_expression()?;
            let high = if self.eat(Punct::Ellipsis) { Some(self.conditional_expression()?) } else { None };
            self.expect(Punct::Colon)?;
            self.sema.case_label(low, high, location)
        };
        statements.push(self.sema.label_statement(label, &attributes, location));
        Ok(())
    }

    /// `label* unlabeled-statement`, as the body of another statement.
    fn secondary_block(&mut self) -> Parsed<StmtId> {
        self.implicit_block(|parser, statements| {
            loop {
                parser.obey_pragmas();
                let attributes = parser.any_attributes()?;
                if !parser.at_label() {
                    return parser.unlabeled_statement(&attributes, statements);
                }
                parser.label(attributes, statements)?;
            }
        })
    }

    fn unlabeled_statement(&mut self, attributes: &[Attribute], statements: &mut Vec<StmtId>) -> Parsed<()> {
        let location = self.location();
        if self.eat(Punct::Semicolon) {
            statements.push(self.sema.empty_statement(attributes, location));
            return Ok(());
        }
        self.sema.ignore_attributes(attributes);
        let statement = match self.keyword() {
            None if self.at(Punct::LeftBrace) => self.block(|parser, inner| parser.block_items(inner).map(drop))?,
            Some(Keyword::If) => self.implicit_block(Self::if_statement)?,
            Some(Keyword::Switch) => self.implicit_block(Self::switch_statement)?,
            Some(Keyword::While | Keyword::Do) => self.implicit_block(Self::while_statement)?,
            Some(Keyword::For) => self.implicit_block(Self::for_statement)?,
            Some(Keyword::Else) => return Err(self.syntax_error(location, msg!("'else' without a previous 'if'"))),
            keyword => {
                let statement = self.simple_statement(keyword)?;
                self.expect(Punct::Semicolon)?;
                statement
            }
        };
        statements.push(statement);
        Ok(())
    }

    /// A jump, `asm` or expression statement, without its semicolon.
    fn simple_statement(&mut self, keyword: Option<Keyword>) -> Parsed<StmtId> {
        let location = self.location();
        let Some(keyword @ (Keyword::Goto | Keyword::Break | Keyword::Continue | Keyword::Return | Keyword::Asm)) =
            keyword
        else {
            let expr = self.expression()?;
            // The last statement of a statement expression gives its value.
            let yields = self.peek_ahead(1).is(Punct::RightBrace) && self.peek_ahead(2).is(Punct::RightParen);
            return Ok(self.sema.expression_statement(expr, yields, location));
        };
        self.advance();
        Ok(match keyword {
            Keyword::Goto if self.eat(Punct::Star) => {
                let address = self.expression()?;
                self.sema.computed_goto(address, location)
            }
            Keyword::Goto => {
                let label = self.identifier()?;
                self.sema.goto(label, location)
            }
            Keyword::Return => {
                let value = self.optional_expression(Punct::Semicolon)?;
                self.sema.return_statement(value, location)
            }
            Keyword::Asm => self.asm_statement(location)?,
            _ => self.sema.break_or_continue(keyword == Keyword::Break, location),
        })
    }

    fn optional_expression(&mut self, closer: Punct) -> Parsed<Option<ExprId>> {
        if self.at(closer) { Ok(None) } else { self.expression().map(Some) }
    }

    /// `"(" expression ")"`
    fn controlling_expression(&mut self) -> Parsed<ExprId> {
        let test = self.parenthesized(Self::expression)?;
        Ok(self.sema.controlling_expression(test))
    }

    /// `"if" "(" expression ")" statement ("else" statement)?`
    fn if_statement(&mut self, statements: &mut Vec<StmtId>) -> Parsed<()> {
        let location = self.advance().location;
        let condition = self.controlling_expression()?;
        let (first, known) = (self.peek(), self.sema.known_truth(condition));
        let then = self.dead_if(known == Some(false), Self::secondary_block)?;
        let mut otherwise = None;
        if self.eat_keyword(Keyword::Else) {
            if self.at(Punct::Semicolon) {
                self.sema.warning(
                    Warning::EmptyBody,
                    self.location(),
                    msg!("suggest braces around empty body in an 'else' statement"),
                );
            }
            otherwise = Some(self.dead_if(known == Some(true), Self::secondary_block)?);
        } else if first.is(Punct::Semicolon) {
            self.sema.warning(
                Warning::EmptyBody,
                first.location,
                msg!("suggest braces around empty body in an 'if' statement"),
            );
        } else if first.kind == TokenKind::Identifier
            && matches!(self.sema.tree[then].kind, StmtKind::If { otherwise: Some(_), .. })
        {
            self.sema.warning(
                Warning::DanglingElse,
                location,
                msg!("suggest explicit braces to avoid ambiguous 'else'"),
            );
        }
        statements.push(self.sema.statement(StmtKind::If { condition, then, otherwise }, location));
        Ok(())
    }

    /// `"switch" "(" expression ")" statement`
    fn switch_statement(&mut self, statements: &mut Vec<StmtId>) -> Parsed<()> {
        let location = self.advance().location;
        let value = self.parenthesized(Self::expression)?;
        self.sema.begin_switch(value, location);
        let body = self.secondary_block();
        statements.extend(self.sema.finish_switch(body.as_ref().ok().copied(), location));
        body.map(drop)
    }

    /// The body of a loop that has no condition or step yet.
    fn loop_body(&mut self, location: Location) -> Parsed<Loop> {
        let (break_label, continue_label) = self.sema.begin_loop(location);
        let body = self.secondary_block();
        self.sema.finish_loop();
        Ok(Loop { condition: None, test_first: true, body: body?, continue_label, step: None, break_label })
    }

    /// `"while" "(" expression ")" statement | "do" statement "while" "(" expression ")" ";"`
    fn while_statement(&mut self, statements: &mut Vec<StmtId>) -> Parsed<()> {
        let location = self.location();
        let whole = if self.eat_keyword(Keyword::While) {
            let condition = Some(self.controlling_expression()?);
            Loop { condition, ..self.loop_body(location)? }
        } else {
            self.advance();
            let body = self.loop_body(location)?;
            if !self.eat_keyword(Keyword::While) {
                return Err(self.expected(msg!("'while'")));
            }
            let condition = Some(self.controlling_expression()?);
            self.expect(Punct::Semicolon)?;
            Loop { condition, test_first: false, ..body }
        };
        statements.push(self.sema.statement(StmtKind::Loop(whole), location));
        Ok(())
    }

    /// `"for" "(" (declaration | expression? ";") expression? ";" expression? ")" statement`
    fn for_statement(&mut self, statements: &mut Vec<StmtId>) -> Parsed<()> {
        let location = self.advance().location;
        self.expect(Punct::LeftParen)?;
        if self.at_extension_declaration() {
            self.as_extension(|parser| parser.for_declaration(statements, location))?;
        } else if self.at_declaration() || self.at_standard_attributes() {
            self.for_declaration(statements, location)?;
        } else {
            let start = self.optional_expression(Punct::Semicolon)?;
            statements.extend(start.map(|start| self.sema.expression_statement(start, false, location)));
            self.expect(Punct::Semicolon)?;
        }
        let condition = self.optional_expression(Punct::Semicolon)?.map(|test| self.sema.controlling_expression(test));
        self.expect(Punct::Semicolon)?;
        let step = self.optional_expression(Punct::RightParen)?.map(|step| self.sema.discarded(step));
        self.expect(Punct::RightParen)?;
        let whole = Loop { condition, step, ..self.loop_body(location)? };
        statements.push(self.sema.statement(StmtKind::Loop(whole), location));
        Ok(())
    }

    fn for_declaration(&mut self, statements: &mut Vec<StmtId>, location: Location) -> Parsed<()> {
        let attributes = self.standard_attributes()?;
        self.declaration(Context::Block, attributes, statements)?;
        self.sema.check_for_declaration(location);
        Ok(())
    }

    /// `"(" compound-statement ")"`, inside the parentheses.
    pub(super) fn statement_expression(&mut self, location: Location) -> Parsed<ExprId> {
        let Some(block) = self.sema.begin_statement_expression(location) else {
            return Err(
                self.syntax_error(location, msg!("braced-group within expression allowed only inside a function"))
            );
        };
        let mut statements = Vec::new();
        let parsed = self.block_items(&mut statements);
        let expr = self.sema.finish_statement_expression(block, statements, location);
        parsed.map(|_| expr)
    }
}
