//! Who uses each value. Both tables are built from a swept function.

use crate::gimple::{Function, Stmt, Value};
use cranelift_entity::{EntityRef, SecondaryMap};

/// How many arguments name each value. A pass that edits the function may keep this up to date.
pub type UseCounts = SecondaryMap<Value, u32>;

pub fn count_uses(func: &Function) -> UseCounts {
    let mut counts: UseCounts = crate::support::side_table(func.value_count());
    func.all_stmts().for_each(|stmt| func[stmt].args.iter().for_each(|&arg| counts[arg] += 1));
    counts
}

/// The statements that used each value when the lists were made, once for each argument that named it.
pub struct UseLists {
    /// The users of value `n` are `users[starts[n]..starts[n + 1]]`.
    starts: Vec<u32>,
    users: Vec<Stmt>,
}

impl UseLists {
    pub fn new(func: &Function) -> Self {
        let mut total = 0;
        let ends = count_uses(func).values().chain([&0]).map(|count| (total += count, total).1).collect();
        let mut lists = Self { starts: ends, users: vec![Stmt::new(0); total as usize] };
        for stmt in func.all_stmts() {
            for arg in &func[stmt].args {
                lists.starts[arg.index()] -= 1;
                lists.users[lists.starts[arg.index()] as usize] = stmt;
            }
        }
        lists
    }

    pub fn of(&self, value: Value) -> &[Stmt] {
        match self.starts.get(value.index()..value.index() + 2) {
            Some(bounds) => &self.users[bounds[0] as usize..bounds[1] as usize],
            None => &[],
        }
    }
}
