//! The current object of an initializer: braces, elided braces and designators (C17 6.7.9).

use super::InitializerBuilder;
use super::stores::Mark;
use crate::c::sema::expr::Purpose;
use crate::c::sema::{Checker, Name};
use crate::c::tree::{DeclFlags, ExprFlags, ExprId, ExprKind, InitializerEntry};
use crate::c::types::{FieldId, IntKind, Length, Size, Type, TypeKind, Types};
use crate::diagnostics::msg;
use crate::options::Standard;
use crate::support::source::Location;

/// The most stores that the ranges of one initializer may stand for.
const MAX_STORES: u64 = 1 << 24;

/// An object or a part of one.
#[derive(Clone, Copy)]
struct Slot {
    ty: Type,
    /// For a bit-field, the offset of its record.
    offset: u64,
    bit_field: Option<FieldId>,
    reversed: bool,
}

/// An object whose parts are being initialized in turn.
pub struct Frame {
    object: Slot,
    /// The object is its own one part: it is the whole variable, or a scalar in braces.
    single: bool,
    /// It has braces of its own.
    braced: bool,
    /// The next part.
    index: u64,
    /// The count and stride of each `[first ... last]` in the current designation, which stands at `last`.
    ranges: Vec<(u64, u64)>,
    /// Where the stores of the current designation begin, and the unions that it enters.
    mark: (Mark, usize),
}

impl Frame {
    fn new(object: Slot, single: bool, braced: bool) -> Self {
        Self { object, single, braced, index: 0, ranges: Vec::new(), mark: Default::default() }
    }

    pub fn whole(ty: Type) -> Self {
        Self::new(Slot { ty, ..NOWHERE }, true, true)
    }
}

/// Swallows the values that have nowhere to go.
const NOWHERE: Slot = Slot { ty: Type::ERROR, offset: 0, bit_field: None, reversed: false };

impl InitializerBuilder {
    fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the whole object's frame is never popped")
    }

    /// Makes `field` the member of the union at `offset`, which starts afresh if it had another.
    fn choose_member(&mut self, types: &Types, offset: u64, field: FieldId) {
        let union = types[field].record;
        if self.active.insert((offset, union), field).is_some_and(|last| last != field)
            && let Size::Fixed(size) = types[union].size
        {
            self.stores.erase(offset, size);
        }
    }

    /// Makes what has been done since `mark` and since `entered` unions the last of `count` copies, `stride` bytes apart.
    fn repeat(&mut self, types: &Types, (mark, entered): (Mark, usize), count: u64, stride: u64) -> Option<()> {
        let (stores, unions) = (self.stores.take_since(mark), self.entered.split_off(entered));
        let each = stores.len().max(unions.len()) as u64;
        (count.saturating_mul(each).saturating_add(self.stores.count()) <= MAX_STORES).then_some(())?;
        for back in (0..if each == 0 { 0 } else { count }).rev().map(|copies| copies * stride) {
            for &(offset, field) in &unions {
                self.choose_member(types, offset - back, field);
                self.entered.push((offset - back, field));
            }
            self.stores.add_moved(&stores, back);
        }
        Some(())
    }

    /// Leaves the objects that were entered without a brace.
    fn return_to_braces(&mut self) -> &mut Frame {
        while self.frames.pop_if(|frame| !frame.braced).is_some() {}
        self.top()
    }
}

impl Checker<'_> {
    fn has_parts(&self, ty: Type) -> bool {
        matches!(self.types().kind(ty), TypeKind::Array { .. } | TypeKind::Record(_) | TypeKind::Vector { .. })
    }

    /// Takes the next part of the innermost object, if it has one left.
    fn take_part(&mut self, builder: &mut InitializerBuilder) -> Option<Slot> {
        let (types, is_outermost) = (&self.tree.types, builder.frames.len() == 2);
        let frame = builder.top();
        let (object, index) = (frame.object, frame.index);
        frame.index += 1;
        let (element, length) = match types.kind(object.ty) {
            TypeKind::Error => return Some(NOWHERE),
            _ if frame.single => return (index == 0).then_some(object),
            TypeKind::Array { element, length: Length::Fixed(length), .. } => (element, Some(length)),
            TypeKind::Array { element, .. } => (element, None),
            TypeKind::Vector { element, lanes } => (element, Some(lanes.into())),
            TypeKind::Record(id) => {
                let rest = types[id].fields.get(index as usize..)?;
                let skipped =
                    rest.iter().position(|&field| types[field].name.is_some() || types[field].bits.is_none())?;
                let (field, data) = (rest[skipped], types[rest[skipped]]);
                frame.index =
                    if types[id].is_union { types[id].fields.len() as u64 } else { index + skipped as u64 + 1 };
                if types[id].is_union {
                    builder.choose_member(types, object.offset, field);
                    if builder.frames.iter().any(|frame| !frame.ranges.is_empty()) {
                        builder.entered.push((object.offset, field));
                    }
                }
                let offset = object.offset + if data.bits.is_some() { 0 } else { data.offset };
                return Some(Slot {
                    ty: data.ty,
                    offset,
                    bit_field: data.bits.map(|_| field),
                    reversed: types[id].reverse_order,
                });
            }
            _ => return None,
        };
        let stride = types.fixed_size(element).unwrap_or(0);
        if length.is_none() {
            builder.extent = builder.extent.max(object.offset + (index + 1) * stride);
            builder.length = builder.length.max(if is_outermost { index + 1 } else { 0 });
        }
        length.is_none_or(|length| index < length).then_some(Slot {
            ty: element,
            offset: object.offset + index * stride,
            bit_field: None,
            reversed: object.reversed && types.is_array(object.ty),
        })
    }

    /// Takes the next part of the object in the innermost braces.
    fn next_slot(&mut self, builder: &mut InitializerBuilder, location: Location) -> Slot {
        loop {
            if let Some(slot) = self.take_part(builder) {
                return self.checked_slot(builder, slot, location);
            }
            if builder.frames.pop_if(|frame| !frame.braced).is_none() {
                self.pedwarn(None, location, msg!("excess elements in initializer"));
                return NOWHERE;
            }
        }
    }

    /// Whether the part being initialized is the last of a record, so that it has room to grow.
    fn is_exhausted(&self, frame: &Frame) -> bool {
        self.types().record(frame.object.ty).is_some_and(|record| frame.index as usize >= record.fields.len())
    }

    fn checked_slot(&mut self, builder: &InitializerBuilder, slot: Slot, location: Location) -> Slot {
        if builder.frames.len() == 1 || self.types().length(slot.ty) != Some(Length::Unknown) {
            return slot;
        }
        if self.is_automatic(builder.decl) {
            self.error(location, msg!("non-static initialization of a flexible array member"));
        } else if builder.frames[1..builder.frames.len() - 1].iter().any(|outer| !self.is_exhausted(outer)) {
            self.error(location, msg!("initialization of flexible array member in a nested context"));
        } else {
            self.pedantic(location, msg!("initialization of a flexible array member"));
            return slot;
        }
        NOWHERE
    }

    pub fn open_braces(&mut self, builder: &mut InitializerBuilder, is_empty: bool, location: Location) {
        if is_empty {
            self.require(Standard::C23, location, || msg!("empty initializer braces"));
        }
        let mut slot = match is_empty {
            // Empty braces give a flexible array nothing, which is harmless anywhere.
            true if let Some(slot) = self.take_part(builder) => slot,
            _ => self.next_slot(builder, location),
        };
        let single = !self.has_parts(slot.ty);
        if self.types().has_variable_size(slot.ty) && !is_empty {
            self.error(location, msg!("variable-sized object may not be initialized except with an empty initializer"));
            slot = NOWHERE;
        } else if single && builder.frames.len() > 1 && !slot.ty.is_error() && !is_empty {
            match builder.top().single {
                true => self.pedwarn(None, location, msg!("braces around scalar initializer")),
                false => self.warning(None, location, msg!("braces around scalar initializer")),
            }
        }
        if !single {
            builder.stores.erase(slot.offset, self.types().fixed_size(slot.ty).unwrap_or(0));
        } else if is_empty && !slot.ty.is_error() {
            let value = self.zero(self.types().main(slot.ty), location);
            self.store(builder, slot, value);
        }
        builder.frames.push(Frame::new(slot, single, true));
    }

    pub fn close_braces(&mut self, builder: &mut InitializerBuilder) {
        builder.return_to_braces();
        builder.frames.pop();
    }

    fn store(&mut self, builder: &mut InitializerBuilder, slot: Slot, value: ExprId) {
        if !self.is_error(value) {
            builder.stores.push(
                &self.tree,
                InitializerEntry { offset: slot.offset, bit_field: slot.bit_field, reversed: slot.reversed, value },
            );
        }
    }

    fn takes_string(&self, ty: Type, expr: ExprId) -> bool {
        let types = self.types();
        matches!(self.tree[expr].kind, ExprKind::String(_))
            && types.is_array(ty)
            && types.element(ty).is_some_and(|unit| types.is_integer(unit))
    }

    pub fn initialize_next(&mut self, builder: &mut InitializerBuilder, expr: ExprId) {
        let (location, top) = (self.location(expr), builder.top());
        if top.braced && !top.single && top.index == 0 && self.takes_string(top.object.ty, expr) {
            top.single = true;
            top.index = 1;
            let object = top.object;
            return self.initialize_string(builder, object, expr);
        }
        let (mut slot, from) = (self.next_slot(builder, location), self.types().main(self.ty(expr)));
        while self.has_parts(slot.ty) && !self.is_error(expr) {
            let (is_array, is_whole) = (self.types().is_array(slot.ty), builder.frames.len() == 1);
            if self.types().has_variable_size(slot.ty) {
                return self.error(
                    location,
                    msg!("variable-sized object may not be initialized except with an empty initializer"),
                );
            } else if self.takes_string(slot.ty, expr) {
                return self.initialize_string(builder, slot, expr);
            } else if is_array && is_whole {
                return self.initialize_array_from_literal(builder, slot, expr);
            } else if is_whole
                || !is_array
                    && (self.compatible(self.types().main(slot.ty), from)
                        || self.types().is_vector(slot.ty) && self.types().is_vector(from))
            {
                break;
            }
            builder.frames.push(Frame::new(slot, false, false));
            let Some(first) = self.take_part(builder) else {
                return self.pedwarn(None, location, msg!("excess elements in initializer"));
            };
            slot = self.checked_slot(builder, first, location);
        }
        let value = self.convert_for(Purpose::Initialization, slot.ty, expr, location);
        if self.tree[builder.decl].flags.contains(DeclFlags::CONSTEXPR) {
            self.check_representable(expr, value, slot.bit_field);
        } else if builder.frames.len() > 1
            && self.is_automatic(builder.decl)
            && self.has(value, ExprFlags::NOT_CONSTANT)
            && !builder.top().single
        {
            self.require(Standard::C99, location, || msg!("initializer elements that are not constant"));
        }
        self.store(builder, slot, value);
    }

    fn initialize_string(&mut self, builder: &mut InitializerBuilder, slot: Slot, string: ExprId) {
        let (types, location) = (self.types(), self.location(string));
        let (
            TypeKind::Array { element, length, .. },
            TypeKind::Array { element: unit, length: Length::Fixed(units), .. },
        ) = (types.kind(slot.ty), types.kind(self.ty(string)))
        else {
            return;
        };
        let is_character =
            |ty| matches!(types.kind(ty), TypeKind::Int(IntKind::Char | IntKind::SignedChar | IntKind::UnsignedChar));
        if !(is_character(element) && is_character(unit) || self.compatible(types.main(element), types.main(unit))) {
            return self.error(
                location,
                msg!(
                    "cannot initialize array of '{0}' from a string literal with type array of '{1}'",
                    self.spell(element),
                    self.spell(unit)
                ),
            );
        }
        let (room, stride) =
            (if let Length::Fixed(length) = length { length } else { units }, types.fixed_size(unit).unwrap_or(1));
        if self.tree[builder.decl].flags.contains(DeclFlags::CONSTEXPR)
            && types.is_signed(element) != types.is_signed(unit)
            && matches!(self.tree[string].kind, ExprKind::String(id) if !self.tree.strings[id].is_ascii())
        {
            self.error(location, msg!("'constexpr' initializer not representable in type of object"));
        }
        if slot.reversed && stride > 1 {
            self.error(location, msg!("a wide string cannot initialize an array with reverse storage order"));
        }
        if room + 1 < units {
            self.pedwarn(
                None,
                location,
                msg!("initializer-string for array of '{0}' is too long", self.spell(element)),
            );
        }
        if self.has(string, ExprFlags::PARENTHESIZED) {
            self.pedantic(location, msg!("array initialized from parenthesized string constant"));
        }
        if length == Length::Unknown {
            (builder.length, builder.extent) = (units, slot.offset + units * stride);
        }
        builder.stores.erase(slot.offset, room * stride);
        let ty = self.tree.types.array_of(self.types().main(element), room.min(units));
        let place = self.retyped(string, ty);
        let value = self.node(ExprKind::Load(place), ty, location);
        self.store(builder, slot, value);
    }

    /// GNU C lets a compound literal initialize an array.
    fn initialize_array_from_literal(&mut self, builder: &mut InitializerBuilder, slot: Slot, expr: ExprId) {
        let (ty, from) = (self.tree.types.unqualified(slot.ty), self.tree.types.unqualified(self.ty(expr)));
        let is_literal =
            self.root(expr).is_some_and(|decl| self.tree[decl].name.is_none()) && self.compatible(ty, from);
        let (Some(entries), Some(Length::Fixed(length))) =
            (self.known_entries(expr).filter(|_| is_literal), self.types().length(from))
        else {
            self.tree[builder.decl].ty = Type::ERROR;
            return self.error(self.location(expr), msg!("invalid initializer"));
        };
        self.pedantic(self.location(expr), msg!("initializer element is not constant"));
        builder.length = length;
        entries.into_iter().for_each(|entry| builder.stores.push(&self.tree, entry));
    }

    /// The frame whose part the next designator picks.
    fn designated_frame<'b>(
        &mut self,
        builder: &'b mut InitializerBuilder,
        first: bool,
        location: Location,
    ) -> &'b mut Frame {
        if first {
            let mark = (builder.stores.mark(), builder.entered.len());
            builder.return_to_braces().mark = mark;
        } else {
            let slot = self.next_slot(builder, location);
            builder.frames.push(Frame::new(slot, false, false));
        }
        builder.top()
    }

    /// After a faulty designator, the value goes nowhere.
    fn misdirect(builder: &mut InitializerBuilder) {
        builder.frames.push(Frame::new(NOWHERE, false, false));
    }

    pub fn designate_member(&mut self, builder: &mut InitializerBuilder, (name, location): Name, first: bool) {
        let frame = self.designated_frame(builder, first, location);
        let Some(field) = self.find_member(frame.object.ty, name) else {
            self.missing_member(frame.object.ty, (name, location), location);
            return Self::misdirect(builder);
        };
        let fields = &self.types()[self.types()[field].record].fields;
        frame.index = fields.partition_point(|&earlier| earlier < field) as u64;
        if self.types()[field].name.is_none() {
            self.designate_member(builder, (name, location), false);
        }
    }

    pub fn designate_index(
        &mut self,
        builder: &mut InitializerBuilder,
        low: ExprId,
        high: Option<ExprId>,
        first: bool,
    ) {
        let location = self.location(low);
        let low = self.integer_constant(low, msg!("array index in initializer"));
        let high = high.map_or(low, |high| {
            self.pedantic(location, msg!("ISO C forbids specifying range of elements to initialize"));
            self.integer_constant(high, msg!("array index in initializer"))
        });
        let frame = self.designated_frame(builder, first, location);
        let (types, ty) = (self.types(), frame.object.ty);
        let stride = types.element(ty).and_then(|element| types.fixed_size(element)).unwrap_or(0);
        let limit = match types.length(ty) {
            Some(Length::Fixed(length)) => length,
            _ => (types.layout.pointer.mask() >> 2) as u64 / stride.max(1),
        };
        let message = match (low, high) {
            (Some(low), Some(high)) if types.is_array(ty) && 0 <= low && low <= high && high < limit.into() => {
                (frame.index, frame.single) = (high as u64, false);
                let braces = builder.frames.iter_mut().rfind(|frame| frame.braced).filter(|_| low < high);
                return braces.into_iter().for_each(|frame| frame.ranges.push(((high - low + 1) as u64, stride)));
            }
            _ if ty.is_error() || low.and(high).is_none() => return Self::misdirect(builder),
            _ if !types.is_array(ty) => msg!("array index in non-array initializer"),
            _ if low > high => msg!("empty index range in initializer"),
            _ => msg!("array index in initializer exceeds array bounds"),
        };
        self.error(location, message);
        Self::misdirect(builder);
    }

    /// Copies what the last designation stored to the other elements of its ranges.
    pub fn repeat_over_ranges(&mut self, builder: &mut InitializerBuilder) {
        let Some(braces) =
            builder.frames.iter_mut().rfind(|frame| frame.braced).filter(|frame| !frame.ranges.is_empty())
        else {
            return;
        };
        let (ranges, mark) = (std::mem::take(&mut braces.ranges), braces.mark);
        for value in builder.stores.values_since(mark.0) {
            if self.has(*value, ExprFlags::SIDE_EFFECTS) {
                *value = self.shared(*value, &mut builder.setup);
            }
        }
        for (count, stride) in ranges.into_iter().rev() {
            if builder.repeat(self.types(), mark, count, stride).is_none() {
                let message = msg!("the ranges of this initializer stand for more than {0} elements", MAX_STORES);
                return self.error(self.tree[builder.decl].location, message);
            }
        }
    }
}
