//! RTL expressions: immutable, and hash-consed in a pool that belongs to one function.
//!
//! Equal expressions have equal ids, so comparing is free and a rewrite that is thrown away needs no undoing.
//! The constructors here build exactly what they are given; `simplify` has the ones that fold.
//!
//! An expression is looked up in a short chain that hangs from its newest operand, and only then in a hash table. That
//! operand was usually just made, so the search stays in the cache, which a large function's table would not.

use super::code::Code;
use super::reg::Reg;
use super::walk::Mention;
use crate::gimple::{AliasTag, Slot, Symbol, TlsModel};
use crate::support::Name;
use crate::support::memory::{AddressSpace, Align};
use crate::support::mode::Mode;
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{SecondaryMap, entity_impl};
use hashbrown::{DefaultHashBuilder, HashTable};
use indexmap::IndexSet;
use std::hash::BuildHasher;

const LONGEST_CHAIN: usize = 4;
/// Registers below this have a chain for their modes. The highest numbers serve as placeholders.
const CHAINED_REGS: u32 = 1 << 22;
const FEWEST_INT_CHAINS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Rtx(u32);
entity_impl!(Rtx, "x");

/// Sub-expressions come first in `fields`, then any numbers. A vector is a start and a length in `Pool::vectors`.
#[derive(Clone, Copy)]
struct Node {
    code: Code,
    mode: Mode,
    fields: [Rtx; 3],
}
const _: () = assert!(size_of::<Node>() == 16);

impl Node {
    /// All of the node as one number, to hash and compare in one step.
    #[inline]
    fn key(self) -> u128 {
        let [a, b, c] = self.fields.map(|field| u128::from(field.0));
        a | b << 32 | c << 64 | u128::from(self.mode.to_bits() << 8 | self.code as u32) << 96
    }
}

#[derive(Clone, Copy, Default)]
struct Links {
    /// Starts the chain of the expressions whose newest operand this is.
    first_user: PackedOption<Rtx>,
    /// Continues the chain that this is in.
    next: PackedOption<Rtx>,
}

bitflags::bitflags! {
    /// What is somewhere inside an expression, so that asking needs no walk.
    #[derive(Clone, Copy)]
    struct Contents: u8 {
        const REG = 1;
        const MEM = 2;
        const SIDE_EFFECT = 4;
        const SUBREG = 8;
        const PSEUDO = 16;
        const SCALABLE = 32;
    }
}

/// What is known about the memory that a `mem` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemAttrs {
    pub align: Align,
    pub is_volatile: bool,
    /// Never written while the function runs.
    pub is_read_only: bool,
    pub space: AddressSpace,
    pub tag: AliasTag,
    pub base: MemBase,
}

/// The object that an access lies in. Accesses to different known objects never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemBase {
    Unknown,
    Symbol(Symbol),
    /// Slots that share frame space all go by the name of the first.
    Slot(Slot),
    /// A part of the frame that no pointer of the program reaches: spills and saved registers.
    Spill,
}

impl MemAttrs {
    pub fn aligned(align: Align) -> Self {
        let (space, tag) = (AddressSpace::GENERIC, AliasTag::ANY);
        Self { align, is_volatile: false, is_read_only: false, space, tag, base: MemBase::Unknown }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SymbolInfo {
    pub name: Name,
    pub flags: SymbolFlags,
    pub thread_local: Option<TlsModel>,
    pub align: Align,
    pub size: Option<u64>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct SymbolFlags: u8 {
        const FUNCTION = 1;
        /// It resolves within the executable or library that is being built.
        const BINDS_LOCALLY = 2;
        /// It may be undefined, and then has address zero.
        const WEAK = 4;
        const DEFINED = 8;
        /// No other unit can name it.
        const INTERNAL = 16;
    }
}

#[derive(Clone, Default)]
pub struct Pool {
    /// The target's byte order, which gives `subreg` offsets their meaning.
    pub big_endian: bool,
    has_scalable: bool,
    nodes: Vec<Node>,
    contents: Vec<Contents>,
    /// What each `set` does with registers. Passes ask that dozens of times, so it is worked out once.
    mentions: Vec<Mention>,
    /// For each expression, where its part of `mentions` starts. That ends where the next one's starts.
    mention_starts: Vec<u32>,
    links: Vec<Links>,
    /// A power of two of them, fixed before the first integer is made. Near values have near chains.
    int_chains: Vec<PackedOption<Rtx>>,
    reg_chains: SecondaryMap<Reg, PackedOption<Rtx>>,
    /// The expressions that are in no chain.
    table: HashTable<Rtx>,
    hasher: DefaultHashBuilder,
    vectors: Vec<Rtx>,
    vector_table: HashTable<(u32, u32)>,
    floats: IndexSet<u128, DefaultHashBuilder>,
    attrs: IndexSet<MemAttrs, DefaultHashBuilder>,
    symbols: IndexSet<SymbolInfo, DefaultHashBuilder>,
}

impl Pool {
    /// One more than the highest id, for sizing side tables.
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// Makes room for about this many more expressions.
    pub fn reserve(&mut self, count: usize) {
        let Self { nodes, table, hasher, .. } = self;
        table.reserve(count / 12, |x| hasher.hash_one(nodes[x.0 as usize].key()));
        self.make_int_chains(count / 8);
        self.nodes.reserve(count);
        self.links.reserve(count);
        self.contents.reserve(count);
        self.mention_starts.reserve(count);
        self.mentions.reserve(count);
    }

    #[inline]
    fn make_int_chains(&mut self, count: usize) {
        if self.int_chains.is_empty() {
            self.int_chains = vec![None.into(); count.max(FEWEST_INT_CHAINS).next_power_of_two()];
        }
    }

    pub fn code(&self, x: Rtx) -> Code {
        self.node(x).code
    }

    pub fn mode(&self, x: Rtx) -> Mode {
        self.node(x).mode
    }

    /// The sub-expressions, or the elements of a `parallel`, `unspec` or `const_vector`.
    #[inline]
    pub fn operands(&self, x: Rtx) -> &[Rtx] {
        let node = self.node(x);
        match node.code.arity() {
            Some(arity) => &node.fields[..arity],
            None => &self.vectors[node.fields[0].0 as usize..][..node.fields[1].0 as usize],
        }
    }

    pub fn operand(&self, x: Rtx, index: usize) -> Rtx {
        self.operands(x)[index]
    }

    /// The operands of `x`, if it has this code.
    #[inline]
    pub fn unpack<const N: usize>(&self, x: Rtx, code: Code) -> Option<[Rtx; N]> {
        let node = self.node(x);
        match code.arity() {
            _ if node.code != code => None,
            Some(arity) => node.fields[..arity].try_into().ok(),
            None => self.operands(x).try_into().ok(),
        }
    }

    pub fn as_int(&self, x: Rtx) -> Option<i64> {
        let [low, high, _] = self.fields_of(x, Code::ConstInt)?;
        Some((u64::from(high) << 32 | u64::from(low)) as i64)
    }

    /// The encoding of a `const_double`.
    pub fn as_float(&self, x: Rtx) -> Option<u128> {
        Some(self.floats[self.fields_of(x, Code::ConstDouble)?[0] as usize])
    }

    pub fn as_reg(&self, x: Rtx) -> Option<Reg> {
        Some(Reg::numbered(self.fields_of(x, Code::Reg)?[0]))
    }

    /// The inner expression and the byte offset.
    pub fn as_subreg(&self, x: Rtx) -> Option<(Rtx, u32)> {
        self.fields_of(x, Code::Subreg).map(|[inner, byte, _]| (Rtx(inner), byte))
    }

    /// The address and the attributes.
    pub fn as_mem(&self, x: Rtx) -> Option<(Rtx, MemAttrs)> {
        self.fields_of(x, Code::Mem).map(|[address, attrs, _]| (Rtx(address), self.attrs[attrs as usize]))
    }

    pub fn as_symbol(&self, x: Rtx) -> Option<&SymbolInfo> {
        Some(&self.symbols[self.fields_of(x, Code::SymbolRef)?[0] as usize])
    }

    /// The number of an `unspec`, `unspec_volatile`, `code_label`, `successor` or `asm_output`.
    pub fn number(&self, x: Rtx) -> u32 {
        self.node(x).fields[2].0
    }

    pub fn mentions_reg(&self, x: Rtx) -> bool {
        self.contents[x.0 as usize].contains(Contents::REG)
    }

    pub fn mentions_pseudo(&self, x: Rtx) -> bool {
        self.contents[x.0 as usize].contains(Contents::PSEUDO)
    }

    pub fn mentions_mem(&self, x: Rtx) -> bool {
        self.contents[x.0 as usize].contains(Contents::MEM)
    }

    pub fn mentions_subreg(&self, x: Rtx) -> bool {
        self.contents[x.0 as usize].contains(Contents::SUBREG)
    }

    /// Whether some part of it has a scalable mode.
    pub fn mentions_scalable(&self, x: Rtx) -> bool {
        self.contents[x.0 as usize].contains(Contents::SCALABLE)
    }

    /// Whether any expression of the function ever had a scalable mode.
    pub fn has_scalable(&self) -> bool {
        self.has_scalable
    }

    /// Whether it holds a volatile access or `unspec`, an auto-increment, a call, a trap or a prefetch.
    pub fn has_side_effects(&self, x: Rtx) -> bool {
        self.contents[x.0 as usize].contains(Contents::SIDE_EFFECT)
    }

    /// Any expression that is wholly described by its code, mode and operands, `parallel` among them.
    pub fn make(&mut self, code: Code, mode: Mode, operands: &[Rtx]) -> Rtx {
        debug_assert!(!matches!(code, Code::ConstInt | Code::ConstDouble | Code::SymbolRef | Code::Reg | Code::Mem));
        self.numbered(code, mode, operands, 0)
    }

    /// As `make`, for the codes that have a `number`.
    pub fn numbered(&mut self, code: Code, mode: Mode, operands: &[Rtx], number: u32) -> Rtx {
        self.rebuild(Node { code, mode, fields: [Rtx(0), Rtx(0), Rtx(number)] }, operands)
    }

    /// `x` with other sub-expressions.
    pub fn with_operands(&mut self, x: Rtx, operands: &[Rtx]) -> Rtx {
        if self.operands(x) == operands { x } else { self.rebuild(*self.node(x), operands) }
    }

    /// `x` with `map` applied to each sub-expression.
    #[inline]
    pub fn map_operands(&mut self, x: Rtx, mut map: impl FnMut(&mut Self, Rtx) -> Rtx) -> Rtx {
        let mut node = *self.node(x);
        let Some(arity) = node.code.arity() else {
            let mut elements = self.operands(x).to_vec();
            elements.iter_mut().for_each(|element| *element = map(self, *element));
            return self.with_operands(x, &elements);
        };
        let old = node.fields;
        node.fields[..arity].iter_mut().for_each(|field| *field = map(self, *field));
        if node.fields == old { x } else { self.intern(node) }
    }

    pub fn int(&mut self, value: i64) -> Rtx {
        self.make_int_chains(0);
        self.leaf(Code::ConstInt, Mode::VOID, value as u32, (value >> 32) as u32)
    }

    /// The `const_int` for the low bits of `value` in an integer mode of at most 64 bits.
    pub fn int_in(&mut self, mode: Mode, value: u128) -> Rtx {
        self.int(if mode == Mode::BI { value as i64 & 1 } else { mode.signed(value) as i64 })
    }

    pub fn float(&mut self, mode: Mode, bits: u128) -> Rtx {
        let index = self.floats.insert_full(bits).0;
        self.leaf(Code::ConstDouble, mode, index as u32, 0)
    }

    #[inline]
    pub fn reg(&mut self, mode: Mode, reg: Reg) -> Rtx {
        // Nearly every register that is asked for exists, which a look at its chain shows without a call.
        let next = |x: &Rtx| self.links[x.0 as usize].next.expand();
        let known = std::iter::successors(self.reg_chains[reg].expand(), next).find(|&x| self.mode(x) == mode);
        known.unwrap_or_else(|| self.leaf(Code::Reg, mode, reg.as_u32(), 0))
    }

    pub fn subreg(&mut self, mode: Mode, inner: Rtx, byte: u32) -> Rtx {
        self.leaf(Code::Subreg, mode, inner.0, byte)
    }

    pub fn mem(&mut self, mode: Mode, address: Rtx, attrs: MemAttrs) -> Rtx {
        let index = self.attrs.insert_full(attrs).0;
        self.leaf(Code::Mem, mode, address.0, index as u32)
    }

    pub fn symbol(&mut self, mode: Mode, info: SymbolInfo) -> Rtx {
        let index = self.symbols.insert_full(info).0;
        self.leaf(Code::SymbolRef, mode, index as u32, 0)
    }

    pub fn set(&mut self, destination: Rtx, source: Rtx) -> Rtx {
        self.make(Code::Set, Mode::VOID, &[destination, source])
    }

    fn node(&self, x: Rtx) -> &Node {
        &self.nodes[x.0 as usize]
    }

    fn fields_of(&self, x: Rtx, code: Code) -> Option<[u32; 3]> {
        let Node { code: actual, fields: [a, b, c], .. } = *self.node(x);
        (actual == code).then_some([a.0, b.0, c.0])
    }

    fn leaf(&mut self, code: Code, mode: Mode, first: u32, second: u32) -> Rtx {
        self.intern(Node { code, mode, fields: [Rtx(first), Rtx(second), Rtx(0)] })
    }

    fn rebuild(&mut self, mut node: Node, operands: &[Rtx]) -> Rtx {
        if let Some(arity) = node.code.arity() {
            assert_eq!(arity, operands.len());
            node.fields = std::array::from_fn(|index| operands.get(index).copied().unwrap_or(node.fields[index]));
        } else {
            node.fields[0] = Rtx(self.intern_vector(operands));
            node.fields[1] = Rtx(operands.len() as u32);
        }
        self.intern(node)
    }

    fn intern_vector(&mut self, elements: &[Rtx]) -> u32 {
        let Self { vectors, vector_table, hasher, .. } = self;
        let stored = |&(start, length): &(u32, u32)| &vectors[start as usize..][..length as usize];
        let entry = vector_table.entry(
            hasher.hash_one(elements),
            |at| stored(at) == elements,
            |at| hasher.hash_one(stored(at)),
        );
        let (start, _) = *entry.or_insert((vectors.len() as u32, elements.len() as u32)).get();
        if start as usize == vectors.len() {
            vectors.extend_from_slice(elements);
        }
        start
    }

    /// The id that `node` has, or else `new`, under which it will be found from now on.
    #[inline]
    fn find_or_enter(&mut self, node: Node, new: Rtx) -> Rtx {
        let (Self { nodes, links, int_chains, reg_chains, table, hasher, .. }, key) = (self, node.key());
        let [a, b, c] = node.fields;
        let start = match node.code.arity() {
            Some(0) if node.code == Code::Reg && a.0 < CHAINED_REGS => Some(&mut reg_chains[Reg::numbered(a.0)]),
            Some(0) if node.code == Code::ConstInt => {
                let (low, count) = (a.0 as usize, int_chains.len());
                Some(&mut int_chains[(low ^ low >> count.ilog2()) & (count - 1)])
            }
            Some(0) | None => None,
            Some(1) => Some(&mut links[a.0 as usize].first_user),
            Some(2) => Some(&mut links[a.max(b).0 as usize].first_user),
            Some(_) => Some(&mut links[a.max(b).max(c).0 as usize].first_user),
        };
        if let Some(mut link) = start {
            for _ in 0..LONGEST_CHAIN {
                let Some(x) = link.expand() else {
                    *link = new.into();
                    return new;
                };
                if nodes[x.0 as usize].key() == key {
                    return x;
                }
                link = &mut links[x.0 as usize].next;
            }
        }
        let hash = hasher.hash_one(key);
        if let Some(&known) = table.find(hash, |x| nodes[x.0 as usize].key() == key) {
            return known;
        }
        table.insert_unique(hash, new, |x| hasher.hash_one(nodes[x.0 as usize].key()));
        new
    }

    fn intern(&mut self, node: Node) -> Rtx {
        let new = Rtx(self.nodes.len() as u32);
        let x = self.find_or_enter(node, new);
        if x != new {
            return x;
        }
        self.nodes.push(node);
        self.links.push(Links::default());
        let inner = self.operands(x).iter().map(|operand| self.contents[operand.0 as usize]);
        let mut contents = inner.fold(self.own_contents(x), Contents::union);
        if node.mode.is_scalable() {
            (contents, self.has_scalable) = (contents | Contents::SCALABLE, true);
        }
        self.contents.push(contents);
        self.mention_starts.push(self.mentions.len() as u32);
        if node.code == Code::Set {
            let mut mentions = std::mem::take(&mut self.mentions);
            self.walk_regs(x, &mut |reg, x, role| mentions.push((reg, x, role)));
            self.mentions = mentions;
        }
        x
    }

    /// The registers of a `set`, in the order of `visit_regs`. Other expressions have none here.
    #[inline]
    pub(super) fn mentions(&self, x: Rtx) -> &[Mention] {
        let end = self.mention_starts.get(x.0 as usize + 1).map_or(self.mentions.len(), |&next| next as usize);
        &self.mentions[self.mention_starts[x.0 as usize] as usize..end]
    }

    fn own_contents(&self, x: Rtx) -> Contents {
        match self.code(x) {
            Code::Reg if self.as_reg(x).is_some_and(Reg::is_pseudo) => Contents::REG | Contents::PSEUDO,
            Code::Reg => Contents::REG,
            Code::Subreg => Contents::SUBREG,
            Code::Mem if self.as_mem(x).is_some_and(|(_, attrs)| attrs.is_volatile) => {
                Contents::MEM | Contents::SIDE_EFFECT
            }
            Code::Mem => Contents::MEM,
            Code::UnspecVolatile | Code::Call | Code::TrapIf | Code::Prefetch => Contents::SIDE_EFFECT,
            code if code.is_auto_increment() => Contents::SIDE_EFFECT,
            _ => Contents::empty(),
        }
    }
}
