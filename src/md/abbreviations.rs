//! Abbreviations: names for pieces of RTL template that many patterns share.
//! After `(define_abbreviation source [N] (match_operand:MODE N "register_operand" "r"))`, `(source:SI 1)` is that operand.
//!
//! A definition is expanded as it is read, so it can use only earlier ones, and none can refer to itself.

use hashbrown::HashMap;

use super::error::{Arguments, Checked, fault};
use super::sexpr::{Node, NodeKind};
use crate::diagnostics::{msg, translatable};

/// How many lists the abbreviations in one form may come to.
const MOST_LISTS: u32 = 500;

struct Abbreviation {
    parameters: Vec<Box<str>>,
    body: Vec<Node>,
}

#[derive(Default)]
pub struct Abbreviations(HashMap<Box<str>, Abbreviation>);

impl Abbreviations {
    /// `(define_abbreviation name [parameters] body…)`
    pub fn define(&mut self, form: &mut Arguments) -> Checked<()> {
        let name = form.name(translatable!("the abbreviation's name"))?;
        let parameters =
            form.vector(translatable!("a vector of parameters"))?.iter().map(|it| it.raw().into()).collect();
        let (mut body, mut budget) = (form.remaining().to_vec(), MOST_LISTS);
        self.expand_among(&mut body, &mut budget)?;
        self.0.insert(name.into(), Abbreviation { parameters, body });
        Ok(())
    }

    /// Replaces the abbreviations in a form.
    pub fn expand(&self, form: &mut Node) -> Checked<()> {
        let mut budget = MOST_LISTS;
        match &mut form.kind {
            NodeKind::List(nodes) if !self.0.is_empty() => self.expand_among(nodes, &mut budget),
            _ => Ok(()),
        }
    }

    fn expand_among(&self, nodes: &mut Vec<Node>, budget: &mut u32) -> Checked<()> {
        let mut index = 0;
        while let Some(node) = nodes.get_mut(index) {
            if let NodeKind::List(children) | NodeKind::Vector(children) = &mut node.kind {
                self.expand_among(children, budget)?;
            }
            let Some(expansion) = self.expansion(node, budget)? else {
                index += 1;
                continue;
            };
            let length = expansion.len();
            nodes.splice(index..=index, expansion);
            index += length;
        }
        Ok(())
    }

    fn expansion(&self, node: &Node, budget: &mut u32) -> Checked<Option<Vec<Node>>> {
        let Some((head, arguments)) = node.form() else { return Ok(None) };
        let (name, mode) = head.split_once(':').unwrap_or((head, "VOID"));
        let Some(Abbreviation { parameters, body }) = self.0.get(name) else { return Ok(None) };
        if arguments.len() != parameters.len() {
            let message = msg!("'{0}' takes {1} arguments, not {2}", name, parameters.len(), arguments.len());
            return Err(fault(node.location, message));
        }
        let mut application = Application { parameters, arguments, mode, budget };
        let expansion: Option<Vec<Node>> = body.iter().map(|it| application.substitute(it)).collect();
        expansion.map(Some).ok_or_else(|| fault(node.location, msg!("the abbreviations here come to too much")))
    }
}

struct Application<'a> {
    parameters: &'a [Box<str>],
    arguments: &'a [Node],
    mode: &'a str,
    budget: &'a mut u32,
}

impl Application<'_> {
    /// `None` once the budget is spent.
    fn substitute(&mut self, node: &Node) -> Option<Node> {
        let kind = match &node.kind {
            NodeKind::Atom(word) if let Some(index) = self.parameters.iter().position(|it| **it == **word) => {
                *self.budget = self.budget.checked_sub(count_lists(&self.arguments[index]))?;
                return Some(self.arguments[index].clone());
            }
            NodeKind::Atom(word) if let Some(code) = word.strip_suffix(":MODE") => {
                NodeKind::Atom([code, ":", self.mode].concat().into())
            }
            NodeKind::List(children) => NodeKind::List(self.substitute_all(children)?),
            NodeKind::Vector(children) => NodeKind::Vector(self.substitute_all(children)?),
            leaf => leaf.clone(),
        };
        Some(Node { kind, location: node.location })
    }

    fn substitute_all(&mut self, nodes: &[Node]) -> Option<Vec<Node>> {
        *self.budget = self.budget.checked_sub(1)?;
        nodes.iter().map(|it| self.substitute(it)).collect()
    }
}

fn count_lists(node: &Node) -> u32 {
    u32::from(!node.children().is_empty()) + node.children().iter().map(count_lists).sum::<u32>()
}
