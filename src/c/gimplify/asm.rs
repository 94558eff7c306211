//! `asm` statements: decides for each operand between a value and an address.

use std::sync::Arc;

use super::emit::{int_type, scalar_type};
use super::place::Place;
use super::{CType, Lowering, Operand};
use crate::c::tree::{self, DeclFlags, DeclId, ExprId, ExprKind};
use crate::diagnostics::msg;
use crate::gimple::{AsmData, AsmOperand, Op, Type, Value};
use crate::md::OperandConstraint;

impl Lowering<'_, '_> {
    /// The type in which a C value goes into a register. A small aggregate goes as an integer.
    fn register_type(&self, ty: CType) -> Option<Type> {
        let fits = |&size: &u64| size.is_power_of_two() && size <= 2 * u64::from(self.types.layout.word.bytes());
        scalar_type(self.types, ty).or_else(|| self.types.fixed_size(ty).filter(fits).map(int_type))
    }

    /// The expression under a `Load`, or the expression itself.
    fn operand_place(&self, id: ExprId) -> ExprId {
        if let ExprKind::Load(place) = self.tree[id].kind { place } else { id }
    }

    /// Whether a constraint admits memory, and whether it admits anything else. Expand reports one that is malformed.
    fn constraint_kinds(&self, constraint: &str) -> (bool, bool) {
        let letters: String = constraint.chars().filter(|letter| !letter.is_ascii_digit() && *letter != '%').collect();
        let Ok(parsed) = self.machine().parse_constraints(&[&letters]) else { return (true, true) };
        let mut choices = parsed.alternatives.iter().map(|alternative| &alternative.operands[0]);
        let is_only_memory = |choice: &OperandConstraint| {
            choice.allows_memory && choice.registers.is_empty() && !choice.anything && !choice.address
        };
        (choices.clone().any(|choice| choice.allows_memory || choice.anything), !choices.all(is_only_memory))
    }

    /// Describes an operand, and gives its type unless it is in memory.
    fn asm_operand(&mut self, operand: &tree::AsmOperand) -> (AsmOperand, Option<Type>) {
        let ty = self.tree[operand.expr].ty;
        let (allows_memory, allows_value) = self.constraint_kinds(&operand.constraint);
        let in_register = self.register_type(ty).filter(|_| allows_value);
        if in_register.is_none() && !allows_memory {
            self.error(msg!("this 'asm' operand does not fit in a register"));
        }
        let register = match self.tree[self.operand_place(operand.expr)].kind {
            ExprKind::Decl(decl) if self.tree[decl].flags.contains(DeclFlags::REGISTER) => {
                self.tree[decl].attributes.asm_name
            }
            _ => None,
        };
        let register = register.map(|name| self.unit.interner.text(name).into_owned());
        let memory = in_register.is_none().then(|| self.types.fixed_size(ty).unwrap_or(u64::MAX));
        (AsmOperand { constraint: operand.constraint.clone(), memory, register }, in_register)
    }

    fn register_value(&mut self, value: Operand, ty: CType, register: Type) -> Value {
        if let Operand::Scalar(value) = value {
            return value;
        }
        let place = self.in_memory(value, ty);
        self.load_raw(place, 0, register)
    }

    /// The place of a variable such as `register void *thread asm("tp")`, whose register is never allocated.
    pub(super) fn reserved_register(&mut self, id: DeclId) -> Option<Place> {
        let decl = &self.tree[id];
        let name = self.unit.name(decl.attributes.asm_name.filter(|_| decl.flags.contains(DeclFlags::REGISTER))?);
        let registers = self.machine().registers();
        let is_reserved = registers
            .lookup(name.trim_start_matches(['%', '#']))
            .is_some_and(|register| registers.fixed.contains(register));
        let is_usable = is_reserved && scalar_type(self.types, decl.ty).is_some() && !decl.ty.is_atomic();
        if !is_usable && decl.owner.is_none() {
            self.error(msg!(
                "a global register variable must be a scalar in a register that is never allocated; -ffixed-{0} reserves it",
 name
            ));
        }
        let nowhere = self.undefined(self.pointer_type());
        is_usable.then(|| Place { register: Some(id), ..self.pointee(nowhere, decl.ty) })
    }

    /// An empty `asm` whose one operand is the register of `variable`.
    fn touch_register(&mut self, variable: DeclId, is_output: bool) -> Op {
        let register = self.tree[variable].attributes.asm_name.map(|name| self.unit.name(name).to_string());
        let operand = AsmOperand { constraint: if is_output { "=r" } else { "r" }.to_owned(), memory: None, register };
        let mut data = AsmData { is_volatile: true, ..AsmData::default() };
        if is_output { &mut data.outputs } else { &mut data.inputs }.push(operand);
        Op::Asm(self.func.asms.push(Arc::new(data)))
    }

    pub(super) fn read_register(&mut self, variable: DeclId) -> Value {
        let op = self.touch_register(variable, true);
        let stmt = self.emit_statement(op, &[], &[self.scalar_type(self.tree[variable].ty)]);
        self.func[stmt].result()
    }

    pub(super) fn write_register(&mut self, variable: DeclId, value: Value) {
        let op = self.touch_register(variable, false);
        self.emit_statement(op, &[value], &[]);
    }

    pub(super) fn asm(&mut self, asm: &tree::Asm) {
        let location = self.location;
        let mut data = AsmData {
            template: asm.template.clone(),
            is_basic: !asm.extended,
            is_volatile: asm.volatile,
            is_inline: asm.inline,
            clobbers: asm.clobbers.clone(),
            labels: asm.labels.len() as u32,
            ..AsmData::default()
        };
        let (mut results, mut addresses, mut tied) = (Vec::new(), Vec::new(), Vec::new());
        for (number, output) in asm.outputs.iter().enumerate() {
            let place = self.place(output.expr);
            let (mut operand, register) = self.asm_operand(output);
            match register {
                Some(register) => results.push((place, register)),
                None => addresses.push(place.address),
            }
            if let Some(register) = register.filter(|_| operand.constraint.contains('+')) {
                let constraint = vec![number.to_string(); operand.constraint.split(',').count()].join(",");
                tied.push((AsmOperand { constraint, ..operand.clone() }, place, register));
                operand.constraint = operand.constraint.replace('+', "=");
            }
            data.outputs.push(operand);
        }
        let mut args = Vec::new();
        for input in &asm.inputs {
            let (operand, register) = self.asm_operand(input);
            args.push(match register {
                Some(register) => {
                    let value = self.value(input.expr);
                    self.register_value(value, self.tree[input.expr].ty, register)
                }
                None => self.place(self.operand_place(input.expr)).address,
            });
            data.inputs.push(operand);
        }
        for (operand, place, register) in tied {
            let value = self.load(place);
            args.push(self.register_value(value, place.ty, register));
            data.inputs.push(operand);
        }
        args.extend(addresses);
        self.location = location;
        self.emit_asm(data, &args, &results, &asm.labels);
    }

    fn emit_asm(&mut self, data: AsmData, args: &[Value], results: &[(Place, Type)], labels: &[tree::LabelId]) {
        let op = Op::Asm(self.func.asms.push(Arc::new(data)));
        let stmt = self.emit_statement(op, args, &results.iter().map(|result| result.1).collect::<Vec<_>>());
        let store_results = |this: &mut Self| {
            for (&(place, _), value) in results.iter().zip(this.func[stmt].results()) {
                match scalar_type(this.types, place.ty) {
                    Some(_) => _ = this.store(place, Operand::Scalar(value)),
                    None => this.store_raw(place, 0, value),
                }
            }
        };
        if !labels.is_empty() {
            // The outputs are valid on every way out, so each way gets a block in which to store them.
            let exits: Vec<_> = (0..=labels.len()).map(|_| self.func.add_block()).collect();
            self.leave_for(&exits);
            for (&exit, &label) in exits[1..].iter().zip(labels) {
                self.enter(exit);
                store_results(self);
                let block = self.label_block(label);
                self.jump(block);
            }
            self.enter(exits[0]);
        }
        store_results(self);
    }
}
