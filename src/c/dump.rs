//! The front end's dumps: `-fdump-tree-tokens` and `-fdump-tree-original`, the typed tree with a node on each line.

use std::io;

use super::token::{Interner, Token};
use super::tree::{DataValue, DeclId, Definition, ExprId, ExprKind, LabelId, StmtId, StmtKind, Tree};
use crate::diagnostics::{Diagnostics, msg};
use crate::options::{DumpRequest, Options, PassFamily};
use crate::support::float;
use crate::support::source::{Location, SourceMap};

/// Deeper nodes are indented no further, so that a dump stays in proportion to its tree.
const DEEPEST_INDENT: usize = 100;

/// Writes the dump of this name if a flag asks for it.
pub fn write(name: &str, options: &Options, diagnostics: &mut Diagnostics, text: impl FnOnce() -> String) {
    let is_wanted =
        |request: &&DumpRequest| request.family == PassFamily::Tree && [name, "all"].contains(&request.pass.as_str());
    let Some(request) = options.dumps.requests.iter().rfind(is_wanted) else { return };
    let path = request.file.clone().unwrap_or_else(|| options.dumps.base.with_added_extension(format!("000t.{name}")));
    if let Err(cause) = DumpRequest::write(&path, &text(), &mut io::stderr()) {
        diagnostics.error(Location::UNKNOWN, msg!("could not write dump file '{0}': {1}", path.display(), cause));
    }
}

pub fn tokens(tokens: &[Token], names: &Interner, sources: &SourceMap) -> String {
    let line = |token: &Token| {
        let place = sources.position(token.location).map(|at| format!("{}:{}:{}", at.file, at.line, at.column));
        format!("{}\t{:?}\t{}\n", place.unwrap_or_default(), token.kind, token.text(names))
    };
    tokens.iter().map(line).collect()
}

pub fn tree(tree: &Tree, names: &Interner) -> String {
    let mut printer = Printer { tree, names, depth: 0, text: String::new() };
    tree.definitions.iter().for_each(|&decl| printer.declaration("Define", decl));
    printer.text
}

struct Printer<'a> {
    tree: &'a Tree,
    names: &'a Interner,
    depth: usize,
    text: String,
}

impl Printer<'_> {
    fn node(&mut self, heading: &str, children: impl FnOnce(&mut Self)) {
        self.text.extend([&"  ".repeat(self.depth.min(DEEPEST_INDENT)), heading, "\n"]);
        self.depth += 1;
        children(self);
        self.depth -= 1;
    }

    fn leaf(&mut self, heading: &str) {
        self.node(heading, |_| {});
    }

    fn name(&self, decl: DeclId) -> String {
        self.tree[decl].name.map_or_else(|| decl.to_string(), |name| self.names.text(name).into_owned())
    }

    fn label(&self, label: LabelId) -> String {
        self.tree[label].name.map_or_else(|| label.to_string(), |name| self.names.text(name).into_owned())
    }

    fn declaration(&mut self, word: &str, decl: DeclId) {
        let data = &self.tree[decl];
        let heading = format!("{word} {}: {}", self.name(decl), self.tree.types.spell(data.ty, self.names));
        self.node(&heading, |printer| match &data.definition {
            Definition::Function(function) if word == "Define" => {
                function.parameters.iter().for_each(|&parameter| printer.declaration("Parameter", parameter));
                printer.statement(function.body);
            }
            Definition::Automatic(initializer) => {
                initializer.setup.iter().for_each(|&expr| printer.expression(expr));
                for entry in &initializer.entries {
                    printer.node(&format!("At {}", entry.offset), |printer| printer.expression(entry.value));
                }
            }
            Definition::Static(contents) => contents.pieces.iter().for_each(|piece| match &piece.value {
                DataValue::Bytes(bytes) => printer.leaf(&format!("At {} \"{}\"", piece.offset, bytes.escape_ascii())),
                value => printer.leaf(&format!("At {} {value:?}", piece.offset)),
            }),
            _ => {}
        });
    }

    /// A statement's own expressions, then its statements, then the variables that it leaves.
    fn compound(
        &mut self,
        heading: &str,
        exprs: impl IntoIterator<Item = ExprId>,
        statements: impl IntoIterator<Item = StmtId>,
        leaves: &[DeclId],
    ) {
        self.node(heading, |printer| {
            exprs.into_iter().for_each(|expr| printer.expression(expr));
            statements.into_iter().for_each(|statement| printer.statement(statement));
            leaves.iter().for_each(|&decl| printer.leaf(&format!("Leave {}", printer.name(decl))));
        });
    }

    fn statement(&mut self, statement: StmtId) {
        match &self.tree[statement].kind {
            StmtKind::Empty => {}
            StmtKind::Expr(expr) => self.expression(*expr),
            StmtKind::Declare(decl) => self.declaration("Declare", *decl),
            StmtKind::Block { statements, leaves } => self.compound("Block", None, statements.iter().copied(), leaves),
            StmtKind::If { condition, then, otherwise } => {
                self.compound("If", [*condition], [*then].into_iter().chain(*otherwise), &[])
            }
            StmtKind::Loop(whole) => {
                let heading = format!("Loop (continue {}, break {})", whole.continue_label, whole.break_label);
                self.node(&heading, |printer| {
                    printer.compound(
                        if whole.test_first { "TestFirst" } else { "TestLast" },
                        whole.condition,
                        None,
                        &[],
                    );
                    printer.statement(whole.body);
                    printer.compound("Step", whole.step, None, &[]);
                });
            }
            StmtKind::Switch(switch) => self.node(&format!("Switch (break {})", switch.break_label), |printer| {
                printer.expression(switch.value);
                switch
                    .cases
                    .iter()
                    .for_each(|case| printer.leaf(&format!("Case {} ... {} {}", case.low, case.high, case.label)));
                switch.default.iter().for_each(|label| printer.leaf(&format!("Default {label}")));
                printer.statement(switch.body);
            }),
            StmtKind::Label(label) => self.leaf(&format!("Label {}", self.label(*label))),
            StmtKind::Goto { label, leaves } => {
                self.compound(&format!("Goto {}", self.label(*label)), None, None, leaves)
            }
            StmtKind::ComputedGoto(address) => self.compound("ComputedGoto", [*address], None, &[]),
            StmtKind::Return { value, leaves } => self.compound("Return", *value, None, leaves),
            StmtKind::Asm(asm) => {
                let operands = asm.outputs.iter().chain(&asm.inputs).map(|operand| operand.expr);
                self.compound(&format!("Asm \"{}\"", asm.template.escape_ascii()), operands, None, &[]);
            }
        }
    }

    fn expression(&mut self, expr: ExprId) {
        let (tree, data) = (self.tree, self.tree[expr]);
        let variant = format!("{:?}", data.kind);
        let variant = variant.split(['(', ' ']).next().unwrap_or_default();
        let heading = match data.kind {
            ExprKind::CompoundLiteral(decl) => return self.declaration(variant, decl),
            ExprKind::Decl(decl) => self.name(decl),
            ExprKind::String(string) => format!("\"{}\"", tree.strings[string].escape_ascii()),
            ExprKind::Int(value) => value.to_string(),
            ExprKind::Float(bits) => float::to_decimal(tree.types.mode(data.ty), bits),
            ExprKind::Member { field, .. } => {
                format!(".{}", tree.types[field].name.map(|name| self.names.text(name)).unwrap_or_default())
            }
            ExprKind::LabelAddress(label) => format!("&&{}", self.label(label)),
            ExprKind::Unary(operator, _) => format!("{operator:?}"),
            ExprKind::Binary(operator, ..) => format!("{operator:?}"),
            ExprKind::Compare(comparison, ..) => format!("{comparison:?}"),
            ExprKind::Builtin { builtin, .. } => format!("{builtin:?}"),
            ExprKind::Modify { postfix: true, .. } => "ModifyAfter".to_string(),
            _ => variant.to_string(),
        };
        self.node(&format!("{heading}: {}", tree.types.spell(data.ty, self.names)), |printer| {
            if let ExprKind::Statements { block, .. } = data.kind {
                printer.statement(block);
            }
            tree.operands(data.kind).for_each(|operand| printer.expression(operand));
        });
    }
}
