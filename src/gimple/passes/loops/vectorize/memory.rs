//! The loads and stores of the vector loop: contiguous, strided, interleaved and indexed.

use super::body::{Address, Outcome, Reference};
use super::dependences::Group;
use super::emission::Emission;
use super::recipe::Kind;
use crate::diagnostics::msg;
use crate::gimple::{Access, Effects, Op, Type, Value};
use crate::support::memory::Align;

impl<'a> Emission<'a> {
    /// Does the stores in their order. A load waits until it is needed, but never past a store that follows it.
    pub fn stores(&mut self) -> Outcome<()> {
        let references = self.body.references.clone();
        for (index, reference) in references.iter().enumerate().filter(|(_, it)| it.stored.is_some()) {
            let group = self.group(index, "store");
            let members: Vec<_> =
                group.as_ref().map_or(vec![index], |it| it.0.fields.iter().flatten().copied().collect());
            if members.iter().any(|&member| member > index) {
                continue;
            }
            let stored = members.iter().filter_map(|&member| references[member].stored);
            let values = stored.map(|node| self.vector(node)).collect::<Outcome<Vec<_>>>()?;
            for (earlier, load) in references[..index].iter().enumerate().filter(|(_, it)| it.stored.is_none()) {
                let node = self.body.recipe.leaf(Kind::Load(earlier), load.mode, load.is_uniform(), None);
                if self.uses[node] > 0 && !load.is_uniform() {
                    self.load(earlier)?;
                }
            }
            let leader = if group.is_some() { &references[members[0]] } else { reference };
            self.access(leader, group.map(|it| it.1), &values, 0)?;
        }
        Ok(())
    }

    pub fn load(&mut self, index: usize) -> Outcome<Value> {
        if let Some(value) = self.loaded[index] {
            return Ok(value);
        }
        let (fields, name) = match self.group(index, "load") {
            Some((group, name)) => (group.fields.clone(), Some(name)),
            None => (vec![Some(index)], None),
        };
        let leader = self.body.references[fields[0].unwrap_or(index)].clone();
        for (field, value) in fields.iter().zip(self.access(&leader, name, &[], fields.len())?) {
            field.iter().for_each(|&member| self.loaded[member] = Some(value));
        }
        Ok(self.loaded[index].expect("a group has each of its members"))
    }

    pub fn uniform_load(&mut self, index: usize) -> Value {
        let Reference { access, mode, address, .. } = self.body.references[index].clone();
        let Address::Linear(evolution) = address else { unreachable!("the address is invariant") };
        let b = &mut self.at(self.blocks.setup);
        let address = evolution.base.build(b, b.cx.pointer_type());
        b.load(access, address, Type::of(mode))
    }

    /// The group of an access, with the pattern that does all of it.
    fn group(&self, index: usize, verb: &str) -> Option<(&'a Group, String)> {
        let group = self.dependences.groups.iter().find(|group| group.fields.contains(&Some(index)))?;
        let prefix = format!("mask_len_{verb}_lanes{}", group.fields.len());
        Some((group, self.vectors.find(&prefix, &[self.body.references[index].mode], "")?))
    }

    /// Stores `values`, or loads `count` vectors. `name` is the pattern of a group.
    fn access(
        &mut self,
        reference: &Reference,
        name: Option<String>,
        values: &[Value],
        count: usize,
    ) -> Outcome<Vec<Value>> {
        let (lane, pointer) = (reference.mode, self.folding.pointer_type());
        let (verb, effects) = if count == 0 { ("store", Effects::Any) } else { ("load", Effects::Reads) };
        let mask = self.mask_operand(reference.mask)?;
        let is_contiguous = reference.constant_step() == Some(reference.size());
        let (name, mut args) = match (&reference.address, name) {
            (Address::Linear(evolution), _) if is_contiguous && !self.vectors.is_scalable() => {
                let address = self.cursor(evolution, pointer);
                return self.whole_access(reference, address, values.first().copied());
            }
            _ if !self.vectors.is_scalable() => return Err(msg!("its accesses are not contiguous")),
            (Address::Linear(evolution), Some(name)) => (name, vec![self.cursor(evolution, pointer)]),
            (Address::Linear(evolution), None) if is_contiguous => {
                (self.require(&format!("mask_len_{verb}"), &[lane], "")?, vec![self.cursor(evolution, pointer)])
            }
            (Address::Linear(evolution), None) => {
                let name = self.require(&format!("mask_len_strided_{verb}_"), &[lane], "")?;
                (name, vec![self.cursor(evolution, pointer), self.stride(&evolution.step, pointer.mode)])
            }
            (&Address::Indexed(base, offsets), _) => {
                let name = self.require("mask_len_gather_load", &[lane, self.body.recipe.mode(offsets)], "")?;
                (name, vec![base, self.vector(offsets)?])
            }
        };
        self.serial_operations += u32::from(!is_contiguous);
        args.extend(values.iter().copied().chain([mask, self.length]));
        let results = vec![Type::of(self.vectors.of(lane)); count];
        let stmt = self.statement(self.blocks.body, &name, effects, &args, &results);
        Ok(self.func[stmt].results().collect())
    }

    /// An ordinary load or store of a fixed vector.
    fn whole_access(&mut self, reference: &Reference, address: Value, stored: Option<Value>) -> Outcome<Vec<Value>> {
        self.require("mov", &[reference.mode], "")?;
        let mode = self.vectors.of(reference.mode);
        let is_checked = self.dependences.checks.iter().any(|check| check.aligns(reference, mode.bytes()));
        let align = if is_checked { Align::of(mode.bytes().into()) } else { reference.access.align };
        let (access, body) = (Access { align, ..reference.access }, self.blocks.body);
        let stmt = match stored {
            Some(value) => self.at(body).statement(Op::Store(access), &[address, value], &[]),
            None => self.at(body).statement(Op::Load(access), &[address], &[Type::of(mode)]),
        };
        Ok(self.func[stmt].results().collect())
    }
}
