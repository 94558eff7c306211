//! The pipeline as a tree of pass instances, built from `passes.def` and the target's additions to it.

use hashbrown::HashMap;

use super::body::print_declarations;
use super::pass::{Pass, PassInfo};
use super::syntax::Directive;
use crate::diagnostics::{Diagnostic, msg};
use crate::gimple::Module;
use crate::options::{Options, PassFamily};
use crate::support::source::Location;

/// GCC's five lists, in the order in which they run.
pub const LISTS: [&str; 5] =
    ["all_lowering_passes", "all_small_ipa_passes", "all_regular_ipa_passes", "all_late_ipa_passes", "all_passes"];

const DEEPEST_NESTING: usize = 32;

/// One place where a pass stands in the pipeline.
pub struct Node {
    pub pass: Pass,
    pub info: PassInfo,
    pub location: Location,
    /// The pass's name, followed by a number if the pass has several instances.
    pub name: String,
    /// The position in the whole pipeline.
    pub index: usize,
    /// It gains little here, so it runs only at the levels that spare no effort.
    is_thorough: bool,
    pub children: Vec<Node>,
}

impl Node {
    /// Its name and index wait for the whole pipeline.
    fn new(pass: Pass, location: Location) -> Self {
        Self {
            pass,
            info: pass.info(),
            location,
            name: String::new(),
            index: 0,
            is_thorough: false,
            children: Vec::new(),
        }
    }

    pub fn gate(&self, options: &Options) -> bool {
        self.pass.gate(options) && (!self.is_thorough || options.is_thorough())
    }

    pub fn crash_if_asked(&self, options: &Options) {
        assert!(
            options.dumps.crash_in.as_ref().is_none_or(|title| *title != self.title()),
            "--crash-in asked for this"
        );
    }

    /// As `-fdump-passes` shows it.
    pub fn title(&self) -> String {
        format!("{}-{}", self.pass.family().name(), self.name)
    }

    /// What has to come before the functions of its dump for that to parse back.
    pub fn dump_heading(&self, module: &Module) -> String {
        if self.pass.family() == PassFamily::Rtl { String::new() } else { print_declarations(module) }
    }

    /// Whether a flag such as `-fdump-tree-ccp` or `-fdisable-tree-ccp2` means this instance.
    pub fn is_named(&self, family: PassFamily, name: &str) -> bool {
        family == self.pass.family() && (name == self.info.name || name == self.name)
    }
}

#[derive(Default)]
pub struct Pipeline {
    pub lists: [Vec<Node>; 5],
}

impl Pipeline {
    /// Carries out the directives of one file, which may name any pass in `known`.
    pub fn extend(&mut self, directives: &[Directive], known: &PassNames) -> Result<(), Diagnostic> {
        let mut reader = Reader { rest: directives, known };
        while let Some(directive) = reader.next() {
            let error = |message| Diagnostic::error(directive.location, message);
            match (directive.name, &directive.arguments[..]) {
                ("INSERT_PASSES_AFTER", [list]) => {
                    let index = LISTS.iter().position(|name| name == list);
                    let index = index.ok_or_else(|| error(msg!("there is no pass list '{0}'", list)))?;
                    self.lists[index].extend(reader.list(directive, "TERMINATE_PASS_LIST", 0)?);
                }
                ("INSERT_PASS_AFTER" | "INSERT_PASS_BEFORE", [anchor, instance, pass]) => {
                    let node = reader.node(pass, directive.location)?;
                    let place = instance.parse().ok().and_then(|mut instance: usize| {
                        self.lists.iter_mut().find_map(|list| find_instance(list, anchor, &mut instance))
                    });
                    let (list, at) = place.ok_or_else(|| error(msg!("'{0}' has no instance {1}", anchor, instance)))?;
                    list.insert(at + usize::from(directive.name == "INSERT_PASS_AFTER"), node);
                }
                ("REMOVE_PASS", [pass]) => {
                    reader.node(pass, directive.location)?;
                    self.lists.iter_mut().for_each(|list| remove_instances(list, pass));
                }
                ("REMOVE_PASSES_UNTIL", [first, kept]) => {
                    let place = self.lists.iter_mut().find_map(|list| find_instance(list, first, &mut 1));
                    let (list, at) = place.ok_or_else(|| error(msg!("'{0}' has no instance {1}", first, 1)))?;
                    let count = list[at..].iter().position(|node| spells(kept, node.pass));
                    let count =
                        count.ok_or_else(|| error(msg!("'{0}' does not follow '{1}' in its list", kept, first)))?;
                    list.drain(at..at + count);
                }
                _ => return Err(unexpected(directive)),
            }
        }
        Ok(())
    }

    /// Numbers the instances, and checks that each pass stands where its kind can run.
    pub fn finish(&mut self) -> Result<(), Diagnostic> {
        let (mut tallies, mut next) = (Tallies::new(), 0);
        for (node, _) in self.nodes() {
            tallies.entry((node.pass.family().name(), node.info.name)).or_default().total += 1;
        }
        for (list, name) in self.lists.iter_mut().zip(LISTS) {
            number(list, &mut tallies, &mut next);
            check_kinds(list, name, |pass| match pass {
                Pass::Gimple(_) | Pass::Custom(_) => !name.contains("ipa"),
                Pass::Expand(_) | Pass::Rtl(_) => name == "all_passes",
                Pass::SimpleIpa(_) | Pass::Ipa(_) => name.contains("ipa"),
            })?;
        }
        Ok(())
    }

    /// Puts a custom pass after the first GIMPLE pass called `anchor`, unless the pipeline's file has placed it.
    pub fn add_custom(&mut self, anchor: &str, name: &'static str) -> Result<(), Diagnostic> {
        let nodes = self.nodes();
        let find = |name| nodes.iter().find(|(node, _)| node.is_named(PassFamily::Tree, name)).map(|it| it.0.index);
        if find(name).is_some() {
            return Ok(());
        }
        let unknown = || msg!("there is no {0} pass '{1}'; -fdump-passes lists them", "tree", anchor);
        let index = find(anchor).ok_or_else(|| Diagnostic::error(Location::UNKNOWN, unknown()))?;
        self.lists.iter_mut().for_each(|list| insert_after(list, index, Pass::Custom(name)));
        self.finish()
    }

    /// Every instance in running order, with its depth of nesting.
    pub fn nodes(&self) -> Vec<(&Node, usize)> {
        let mut stack: Vec<_> = self.lists.iter().flatten().rev().map(|node| (node, 0)).collect();
        std::iter::from_fn(|| {
            let (node, depth) = stack.pop()?;
            stack.extend(node.children.iter().rev().map(|child| (child, depth + 1)));
            Some((node, depth))
        })
        .collect()
    }
}

struct Reader<'a> {
    rest: &'a [Directive<'a>],
    known: &'a PassNames,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Option<&'a Directive<'a>> {
        self.rest.split_off_first()
    }

    fn list(&mut self, opener: &Directive, closer: &str, depth: usize) -> Result<Vec<Node>, Diagnostic> {
        if depth > DEEPEST_NESTING {
            return Err(Diagnostic::error(
                opener.location,
                msg!("passes are nested more than {0} deep", DEEPEST_NESTING),
            ));
        }
        let mut nodes = Vec::<Node>::new();
        while let Some(directive) = self.next() {
            match (directive.name, &directive.arguments[..], nodes.last_mut()) {
                ("NEXT_PASS", [pass], _) => nodes.push(self.node(pass, directive.location)?),
                ("NEXT_PASS", [pass, "thorough"], _) => {
                    nodes.push(Node { is_thorough: true, ..self.node(pass, directive.location)? })
                }
                ("PUSH_INSERT_PASSES_WITHIN", [pass], Some(last)) if spells(pass, last.pass) => {
                    last.children.extend(self.list(directive, "POP_INSERT_PASSES", depth + 1)?);
                }
                ("PUSH_INSERT_PASSES_WITHIN", [pass], _) => {
                    return Err(Diagnostic::error(directive.location, msg!("'{0}' is not the pass just before", pass)));
                }
                (name, ..) if name == closer => return Ok(nodes),
                _ => return Err(unexpected(directive)),
            }
        }
        Err(Diagnostic::error(opener.location, msg!("'{0}' has no '{1}'", opener.name, closer)))
    }

    fn node(&self, name: &str, location: Location) -> Result<Node, Diagnostic> {
        let pass = self.known.0.get(name).copied();
        let pass = pass.ok_or_else(|| Diagnostic::error(location, msg!("there is no pass '{0}'", name)))?;
        Ok(Node::new(pass, location))
    }
}

/// Passes by the names that they have in a `passes.def`.
pub struct PassNames(HashMap<String, Pass>);

impl PassNames {
    /// Of two passes with one name, the first counts.
    pub fn of(passes: &[Pass]) -> Self {
        Self(passes.iter().rev().map(|&pass| ([prefix(pass), pass.info().name].concat(), pass)).collect())
    }
}

fn prefix(pass: Pass) -> &'static str {
    match pass {
        Pass::Gimple(_) | Pass::Custom(_) | Pass::Expand(_) => "pass_",
        Pass::Rtl(_) => "pass_rtl_",
        Pass::SimpleIpa(_) | Pass::Ipa(_) => "pass_ipa_",
    }
}

fn spells(word: &str, pass: Pass) -> bool {
    word.strip_prefix(prefix(pass)) == Some(pass.info().name)
}

fn unexpected(directive: &Directive) -> Diagnostic {
    let message = msg!("'{0} ({1})' is not valid here", directive.name, directive.arguments.join(", "));
    Diagnostic::error(directive.location, message)
}

/// The list that holds the pass's instance of this number, counting from 1, and its position there.
fn find_instance<'a>(list: &'a mut Vec<Node>, name: &str, instance: &mut usize) -> Option<(&'a mut Vec<Node>, usize)> {
    for at in 0..list.len() {
        if spells(name, list[at].pass) {
            *instance = instance.wrapping_sub(1);
            if *instance == 0 {
                return Some((list, at));
            }
        }
        let inside = count_instances(&list[at].children, name);
        if (1..=inside).contains(instance) {
            return find_instance(&mut list[at].children, name, instance);
        }
        *instance = instance.wrapping_sub(inside);
    }
    None
}

fn insert_after(list: &mut Vec<Node>, index: usize, pass: Pass) {
    match list.iter().position(|node| node.index == index) {
        Some(at) => list.insert(at + 1, Node::new(pass, Location::UNKNOWN)),
        None => list.iter_mut().for_each(|node| insert_after(&mut node.children, index, pass)),
    }
}

fn remove_instances(list: &mut Vec<Node>, name: &str) {
    list.retain(|node| !spells(name, node.pass));
    list.iter_mut().for_each(|node| remove_instances(&mut node.children, name));
}

fn count_instances(list: &[Node], name: &str) -> usize {
    list.iter().map(|node| usize::from(spells(name, node.pass)) + count_instances(&node.children, name)).sum()
}

/// The instances of a pass.
#[derive(Default)]
struct Tally {
    total: usize,
    numbered: usize,
}

/// By the names of the family and of the pass.
type Tallies = HashMap<(&'static str, &'static str), Tally>;

fn number(list: &mut [Node], tallies: &mut Tallies, next: &mut usize) {
    for node in list {
        let tally = tallies.entry((node.pass.family().name(), node.info.name)).or_default();
        tally.numbered += 1;
        node.index = *next;
        node.name = match tally.total {
            1 => node.info.name.to_owned(),
            _ => format!("{}{}", node.info.name, tally.numbered),
        };
        *next += 1;
        number(&mut node.children, tallies, next);
    }
}

fn check_kinds(list: &[Node], place: &str, fits: impl Fn(Pass) -> bool) -> Result<(), Diagnostic> {
    list.iter().try_for_each(|node| {
        if !fits(node.pass) {
            return Err(Diagnostic::error(node.location, msg!("pass '{0}' cannot run within '{1}'", node.name, place)));
        }
        let child_fits: fn(Pass) -> bool = match node.pass.family() {
            PassFamily::Rtl => |child| matches!(child, Pass::Rtl(_)),
            PassFamily::Tree | PassFamily::Ipa => |child| child.family() == PassFamily::Tree,
        };
        check_kinds(&node.children, &node.name, child_fits)
    })
}
