//! Type-based alias analysis on access paths.
//!
//! If one path passes through the other's outermost type, both describe the same object from there on, and they alias
//! unless they part at some member. Otherwise they alias only if one's leaf can hold the other's outermost type.

use crate::gimple::{AccessPath, AliasTag, AliasType, AliasTypes};

/// How many types are looked at to find one within another, before assuming that it is there.
const MOST_TYPES: u32 = 64;

pub fn tags_may_alias(types: &AliasTypes, a: AliasTag, b: AliasTag) -> bool {
    if a == b || a == AliasTag::ANY || b == AliasTag::ANY {
        return true;
    }
    let (a, b) = (types.paths[a], types.paths[b]);
    let holds = |outer, inner| can_hold(types, outer, inner, &mut { MOST_TYPES });
    overlap_within(types, a, b)
        .or_else(|| overlap_within(types, b, a))
        .unwrap_or_else(|| holds(a.leaf, b.base) || holds(b.leaf, a.base))
}

/// The number of the member at `offset`, its type, and the offset within it.
fn member_at(types: &AliasTypes, ty: AliasType, offset: u64) -> Option<(usize, AliasType, u64)> {
    let members = &types.members[ty];
    let index = members.partition_point(|member| member.0 <= offset).checked_sub(1)?;
    Some((index, members[index].1, offset - members[index].0))
}

/// Whether the paths overlap, if `outer` passes through the type at which `inner` starts.
fn overlap_within(types: &AliasTypes, outer: AccessPath, inner: AccessPath) -> Option<bool> {
    let (mut ty, mut offset) = (outer.base, outer.offset);
    while ty != inner.base {
        (_, ty, offset) = member_at(types, ty, offset).filter(|_| ty != outer.leaf)?;
    }
    let mut inner_offset = inner.offset;
    while ty != outer.leaf && ty != inner.leaf {
        let Some((one, other)) = member_at(types, ty, offset).zip(member_at(types, ty, inner_offset)) else { break };
        if one.0 != other.0 {
            return Some(false);
        }
        (ty, offset, inner_offset) = (one.1, one.2, other.2);
    }
    Some(true)
}

fn can_hold(types: &AliasTypes, outer: AliasType, inner: AliasType, budget: &mut u32) -> bool {
    *budget = budget.saturating_sub(1);
    *budget == 0
        || outer == inner
        || outer == AliasType::ANY
        || types.members[outer].iter().any(|member| can_hold(types, member.1, inner, budget))
}
