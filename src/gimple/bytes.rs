//! Values seen as the bytes that they occupy in memory: taking a part out of one, and reading initializers.

use super::{Builder, Datum, Def, Function, Symbol, Type, Value, Variable};
use crate::gimple::FoldContext;
use crate::support::arith::BinaryOp;
use crate::support::mode::Mode;

/// Strings are read up to this length.
pub const LONGEST_STRING: u64 = 4096;

/// The integer type of so many bytes.
pub fn int_of_bytes(bytes: u64) -> Option<Type> {
    Mode::int(u32::try_from(bytes).ok()?.checked_mul(8)?).map(Type::of)
}

impl FoldContext<'_> {
    pub fn word_bytes(&self) -> u64 {
        self.layout.word.bytes().into()
    }

    /// Whether values of the type can be taken apart as integers. Back ends handle those up to two words.
    pub fn has_bits(&self, ty: Type) -> bool {
        !ty.mode.is_scalable() && ty.bits() <= 2 * self.layout.word.bits() && Mode::int(ty.bits()).is_some()
    }

    /// How far up the `part` bytes at `offset` are in an integer of `whole` bytes.
    pub fn bit_position(&self, whole: u64, offset: u64, part: u64) -> u128 {
        u128::from(8 * if self.layout.big_endian { whole - offset - part } else { offset })
    }

    /// The variable, if it holds its initializer for ever.
    pub fn constant_variable(&self, symbol: Symbol) -> Option<&Variable> {
        let data = &self.module.symbols[symbol];
        data.variable().filter(|it| it.is_read_only && data.alias_of.is_none() && data.has_final_definition(false))
    }

    /// The bytes at `offset` in a constant variable, unless some belong to an address or lie outside.
    pub fn constant_bytes(&self, symbol: Symbol, offset: i64, count: u64) -> Option<Vec<u8>> {
        let (variable, start) = (self.constant_variable(symbol)?, u64::try_from(offset).ok()?);
        let end = start.checked_add(count).filter(|&end| Some(end) <= variable.size)?;
        let pieces = &variable.initializer;
        let first = pieces.partition_point(|(at, datum)| at + datum.size(self.pointer_type()) <= start);
        let mut bytes = vec![0; count as usize];
        for (at, datum) in pieces[first..].iter().take_while(|piece| piece.0 < end) {
            let Datum::Bytes(piece) = datum else { return None };
            let (low, high) = (start.max(*at), end.min(at + piece.len() as u64));
            bytes[(low - start) as usize..(high - start) as usize]
                .copy_from_slice(&piece[(low - at) as usize..(high - at) as usize]);
        }
        Some(bytes)
    }

    /// The constant string at an address, without its terminator.
    pub fn constant_string(&self, func: &Function, address: Value) -> Option<Vec<u8>> {
        let Def::Symbol { symbol, offset } = func.def(address) else { return None };
        let rest = self.constant_variable(symbol)?.size?.checked_sub(u64::try_from(offset).ok()?)?;
        let mut bytes = self.constant_bytes(symbol, offset, rest.min(LONGEST_STRING))?;
        bytes.truncate(memchr::memchr(0, &bytes)?);
        Some(bytes)
    }
}

impl Builder<'_> {
    /// What a load of `ty` would give, `offset` bytes into where `whole` is stored. Both types have bits.
    pub fn extract(&mut self, whole: Value, offset: u64, ty: Type) -> Value {
        let size = u64::from(self.func.ty(whole).bytes());
        if size == u64::from(ty.bytes()) {
            return self.bitcast(whole, ty);
        }
        let bits = self.bits_of(whole);
        let lowered = self.binary_constant(BinaryOp::LShr, bits, self.cx.bit_position(size, offset, ty.bytes().into()));
        let part = self.resize(lowered, bits_type(ty), false);
        self.bitcast(part, ty)
    }

    /// What `whole` becomes when `part` is stored `offset` bytes into it. Both types have bits.
    pub fn insert(&mut self, whole: Value, offset: u64, part: Value) -> Value {
        let (ty, part_type) = (self.func.ty(whole), self.func.ty(part));
        if ty.bytes() == part_type.bytes() {
            return self.bitcast(part, ty);
        }
        let position = self.cx.bit_position(ty.bytes().into(), offset, part_type.bytes().into());
        let (whole, part) = (self.bits_of(whole), self.bits_of(part));
        let kept = self.binary_constant(BinaryOp::And, whole, !(part_type.mode.mask() << position));
        let widened = self.resize(part, bits_type(ty), false);
        let raised = self.binary_constant(BinaryOp::Shl, widened, position);
        let merged = self.binary(BinaryOp::Or, kept, raised);
        self.bitcast(merged, ty)
    }

    fn bits_of(&mut self, value: Value) -> Value {
        self.bitcast(value, bits_type(self.func.ty(value)))
    }

    /// What a load of `ty` gives from memory filled with `byte`.
    pub fn repeated_byte(&mut self, byte: Value, ty: Type) -> Option<Value> {
        let byte =
            self.func.constant(self.func.resolve(byte)).filter(|_| ty.bits() <= 128 && !ty.mode.is_scalable())?;
        Some(self.constant(ty, u128::MAX / 0xff * byte))
    }

    /// What a load of `ty` gives from a constant variable.
    pub fn read_constant(&mut self, symbol: Symbol, offset: i64, ty: Type) -> Option<Value> {
        let cx = self.cx;
        let pieces = &cx.constant_variable(symbol)?.initializer;
        if let Ok(index) = pieces.binary_search_by_key(&(offset as u64), |piece| piece.0)
            && let Datum::Address { symbol, offset } = pieces[index].1
        {
            let address = self.func.invariant(Def::Symbol { symbol, offset }, cx.pointer_type());
            return (ty.mode == cx.layout.pointer).then(|| self.bitcast(address, ty));
        }
        let size = Some(ty.bytes()).filter(|&bytes| bytes <= 16 && !ty.mode.is_scalable())?;
        let mut bytes = cx.constant_bytes(symbol, offset, size.into())?;
        if !cx.layout.big_endian {
            bytes.reverse();
        } else if ty.mode.is_vector() {
            return None;
        }
        Some(self.constant(ty, bytes.into_iter().fold(0, |bits, byte| bits << 8 | u128::from(byte))))
    }
}

fn bits_type(ty: Type) -> Type {
    int_of_bytes(ty.bytes().into()).expect("the type has bits")
}
