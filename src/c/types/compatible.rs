//! Compatible and composite types (C17 6.2.7), with C23's rule that tagged types of equal content are compatible.

use super::{EnumId, Field, FieldId, Length, Record, RecordId, Signature, Size, Type, TypeKind, Types};

/// One question about two types.
struct Comparison<'a> {
    types: &'a Types,
    /// C23's rule applies.
    by_content: bool,
    /// The types must be the same, as for a repeated typedef, and not merely compatible.
    exact: bool,
    /// The pairs of records met so far, which are taken to match so that recursive types end.
    assumed: Vec<(RecordId, RecordId)>,
}

impl Types {
    pub fn compatible(&self, left: Type, right: Type, by_content: bool) -> bool {
        Comparison { types: self, by_content, exact: false, assumed: Vec::new() }.types(left, right)
    }

    pub fn same(&self, left: Type, right: Type, by_content: bool) -> bool {
        Comparison { types: self, by_content, exact: true, assumed: Vec::new() }.types(left, right)
    }

    /// The composite of two compatible types.
    pub fn composite(&mut self, left: Type, right: Type) -> Type {
        let merged = match (self.kind(left), self.kind(right)) {
            (one, other) if one == other => return left,
            (TypeKind::Error, _) | (TypeKind::Int(_), TypeKind::Enum(_)) => right,
            (TypeKind::Pointer(one), TypeKind::Pointer(other)) => {
                let pointee = self.composite(one, other);
                self.pointer_to(pointee)
            }
            (TypeKind::Array { element: one, .. }, TypeKind::Array { element: other, .. }) => {
                let element = self.composite(one, other);
                self.composite_array(element, left, right)
            }
            (TypeKind::Function(one), TypeKind::Function(other)) => {
                let (one, other) = (self.signatures[one].clone(), self.signatures[other].clone());
                let signature = self.composite_signature(one, other);
                self.function(signature)
            }
            (TypeKind::Record(one), TypeKind::Record(other)) => {
                let record = self.composite_record(one, other);
                self.intern(TypeKind::Record(record))
            }
            _ => left,
        };
        if self.main(merged) == self.main(left) { left } else { self.requalified(merged, left.qualifiers()) }
    }

    fn composite_array(&mut self, element: Type, left: Type, right: Type) -> Type {
        let detail = |ty| match self.length(ty) {
            Some(Length::Fixed(_)) => 2,
            Some(Length::Variable) => 1,
            _ => 0,
        };
        let better = if detail(right) > detail(left) { right } else { left };
        let TypeKind::Array { length, mut size_variable, .. } = self.kind(better) else { return better };
        if length != Length::Variable && !self.has_variable_size(element) {
            size_variable = None;
        }
        self.intern(TypeKind::Array { element, length, size_variable })
    }

    fn composite_record(&mut self, left: RecordId, right: RecordId) -> RecordId {
        if let Some(&known) = self.composites.get(&(left, right)) {
            return known;
        }
        // A member that leads back to this pair keeps the type that it has in `left`.
        self.composites.insert((left, right), left);
        let record = self[left].clone();
        let pairs: Vec<_> =
            record.fields.iter().zip(&self[right].fields).map(|(&one, &other)| (self[one], self[other].ty)).collect();
        let merged: Vec<_> = pairs.iter().map(|&(field, other)| self.composite(field.ty, other)).collect();
        if pairs.iter().zip(&merged).all(|((field, _), &ty)| field.ty == ty) {
            return left;
        }
        let id = self.records.next_key();
        let fields = pairs
            .iter()
            .zip(merged)
            .map(|(&(field, _), ty)| self.fields.push(Field { ty, record: id, ..field }))
            .collect();
        self.composites.insert((left, right), id);
        self.records.push(Record { fields, original: record.original.or(Some(left)), ..record })
    }

    fn composite_signature(&mut self, left: Signature, right: Signature) -> Signature {
        let result = self.composite(left.result, right.result);
        if !left.prototyped || !right.prototyped {
            return Signature { result, ..if left.prototyped { left } else { right } };
        }
        let pairs = left.parameters.iter().zip(&right.parameters);
        let parameters = pairs.map(|(&one, &other)| self.composite(one, other)).collect();
        Signature { result, parameters, ..left }
    }
}

impl Comparison<'_> {
    fn types(&mut self, left: Type, right: Type) -> bool {
        if left == right || left.is_error() || right.is_error() {
            return true;
        }
        if left.qualifiers() != right.qualifiers() {
            return false;
        }
        let types = self.types;
        match (types.kind(left), types.kind(right)) {
            (one, other) if one == other => true,
            (TypeKind::Enum(id), TypeKind::Int(kind)) | (TypeKind::Int(kind), TypeKind::Enum(id)) => {
                !self.exact && types[id].underlying == Some(kind)
            }
            (TypeKind::Pointer(one), TypeKind::Pointer(other)) => self.types(one, other),
            (TypeKind::Vector { element: one, lanes }, TypeKind::Vector { element: other, lanes: other_lanes }) => {
                lanes == other_lanes && self.types(one, other)
            }
            (TypeKind::Array { element: one, length, .. }, TypeKind::Array { element: other, length: second, .. }) => {
                let both_fixed = matches!((length, second), (Length::Fixed(_), Length::Fixed(_)));
                (length == second || !(both_fixed || self.exact)) && self.types(one, other)
            }
            (TypeKind::Function(one), TypeKind::Function(other)) => {
                self.signatures(&types.signatures[one], &types.signatures[other])
            }
            (TypeKind::Record(one), TypeKind::Record(other)) => {
                self.by_content && types[one].tag.is_some() && self.records(one, other)
            }
            (TypeKind::Enum(one), TypeKind::Enum(other)) => self.by_content && self.enums(one, other),
            _ => false,
        }
    }

    fn signatures(&mut self, left: &Signature, right: &Signature) -> bool {
        if !self.types(left.result, right.result) {
            return false;
        }
        match (left.prototyped, right.prototyped) {
            (true, true) => {
                left.variadic == right.variadic
                    && left.parameters.len() == right.parameters.len()
                    && left.parameters.iter().zip(&right.parameters).all(|(&one, &other)| self.parameters(one, other))
            }
            (false, false) => true,
            _ => {
                let (prototype, types) = (if left.prototyped { left } else { right }, self.types);
                let survives_promotion =
                    |&ty: &Type| types.compatible(types.main(ty), types.promoted_argument(ty), false);
                !self.exact && !prototype.variadic && prototype.parameters.iter().all(survives_promotion)
            }
        }
    }

    /// A transparent union also matches the type of each of its members.
    fn parameters(&mut self, left: Type, right: Type) -> bool {
        let types = self.types;
        self.types(left, right)
            || [(left, right), (right, left)].into_iter().any(|(union, other)| {
                let fields = types.transparent_members(union);
                fields.iter().any(|&field| self.types(types.main(types[field].ty), other))
            })
    }

    fn records(&mut self, left: RecordId, right: RecordId) -> bool {
        let types = self.types;
        let (one, other) = (&types[left], &types[right]);
        if self.assumed.contains(&(left, right)) {
            return true;
        }
        self.assumed.push((left, right));
        let is_variable = match (one.size, other.size) {
            (Size::Unknown, _) | (_, Size::Unknown) => return false,
            (Size::Fixed(first), Size::Fixed(second)) if first != second => return false,
            sizes => !matches!(sizes, (Size::Fixed(_), Size::Fixed(_))),
        };
        let heading = |record: &Record| {
            (record.tag, record.is_union, record.fields.len(), record.may_alias, record.reverse_order)
        };
        heading(one) == heading(other)
            && one.fields.iter().zip(&other.fields).all(|(&one, &other)| {
                let (one, other) = (&types[one], &types[other]);
                let same_place = (one.offset, one.bits, one.align) == (other.offset, other.bits, other.align);
                one.name == other.name
                    && (same_place || is_variable)
                    && self.members(one.name.is_none(), one.ty, other.ty)
            })
    }

    fn members(&mut self, anonymous: bool, left: Type, right: Type) -> bool {
        match (self.types.kind(left), self.types.kind(right)) {
            (TypeKind::Record(one), TypeKind::Record(other)) if anonymous || self.types[one].tag.is_none() => {
                left.qualifiers() == right.qualifiers() && (one == other || self.records(one, other))
            }
            _ => self.types(left, right),
        }
    }

    fn enums(&self, left: EnumId, right: EnumId) -> bool {
        let (one, other) = (&self.types[left], &self.types[right]);
        let sorted = |id: EnumId| {
            let mut enumerators = self.types[id].enumerators.clone();
            enumerators.sort_unstable();
            enumerators
        };
        one.tag.is_some() && (one.tag, one.underlying) == (other.tag, other.underlying) && sorted(left) == sorted(right)
    }
}

impl Types {
    /// The members of `ty` if it is a transparent union, else none.
    pub fn transparent_members(&self, ty: Type) -> &[FieldId] {
        match self.record(ty) {
            Some(record) if record.transparent_union || self.variant(ty).transparent_union => &record.fields,
            _ => &[],
        }
    }
}
