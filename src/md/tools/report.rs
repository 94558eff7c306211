//! `report`: what the patterns of the overlays gain on some source files.
//!
//! Bytes are the sum of the `length` attributes. Cycles are those of one call: each instruction's cost, times how often
//! its block is expected to run.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::recorder::{History, Recording};
use crate::diagnostics::msg;
use crate::md::pattern::PatternKind;
use crate::md::{Machine, SIMPLE_COST};
use crate::rtl::{Function, InsnCode};

#[derive(Clone, Copy, Default)]
struct Measure {
    bytes: u32,
    cycles: f64,
}

struct FunctionRow {
    file: String,
    name: String,
    with: Measure,
    /// `None` if the function exists only with the overlays.
    without: Option<Measure>,
}

pub struct Report {
    /// For each new pattern: its name, its place and its uses.
    patterns: BTreeMap<InsnCode, (String, String, u32)>,
    functions: Vec<FunctionRow>,
}

/// Each instruction's pattern, and the function's totals.
fn measure(machine: &Machine, func: &mut Function) -> (Vec<InsnCode>, Measure) {
    let (frequencies, mut codes, mut total) = (func.cfg.frequencies(), Vec::new(), Measure::default());
    for block in func.cfg.blocks().collect::<Vec<_>>() {
        for insn in func[block].insns.clone() {
            let Some(code) = machine.recognize_insn(func, insn) else { continue };
            let [cost, bytes] = [false, true].map(|for_size| machine.cost(func, code, func[insn].pattern, for_size));
            total.bytes += bytes;
            total.cycles += f64::from(cost) / f64::from(SIMPLE_COST) * f64::from(frequencies.block(block));
            codes.push(code);
        }
    }
    (codes, Measure { cycles: (total.cycles * 10.0).round() / 10.0, ..total })
}

impl Report {
    pub fn new(machine: &Machine) -> Self {
        let is_new = |&code: &InsnCode| {
            let pattern = machine.pattern(code);
            pattern.is_from_overlay() && pattern.is_active() && pattern.kind == PatternKind::Insn
        };
        let row = |code| (code, (machine.title(code), machine.place_of(machine.pattern(code).location), 0));
        Self { patterns: machine.codes().filter(is_new).map(row).collect(), functions: Vec::new() }
    }

    /// Adds one file, as it was compiled with the overlays and without.
    pub fn add(&mut self, file: &str, with: (&Machine, Recording), mut without: (&Machine, Recording)) {
        for History { name, finished, .. } in with.1 {
            let Some((codes, measured)) = finished.map(|mut func| measure(with.0, &mut func)) else { continue };
            codes.iter().for_each(|code| self.patterns.get_mut(code).into_iter().for_each(|row| row.2 += 1));
            let baseline = without.1.iter_mut().find(|it| it.name == name).and_then(|it| it.finished.as_mut());
            let without = baseline.map(|func| measure(without.0, func).1);
            self.functions.push(FunctionRow { file: file.into(), name: name.to_string(), with: measured, without });
        }
    }

    pub fn text(&self) -> String {
        let mut out = format!("{:<36} {:>5}  {}\n", msg!("pattern"), msg!("uses"), msg!("defined at"));
        self.patterns.values().for_each(|(name, place, uses)| _ = writeln!(out, "{name:<36} {uses:>5}  {place}"));
        _ = writeln!(
            out,
            "\n{:<36} {:>13} {:>10} {:>14} {:>11}",
            msg!("function"),
            msg!("bytes without"),
            msg!("bytes with"),
            msg!("cycles without"),
            msg!("cycles with")
        );
        let mut row = |name: &str, with: Measure, without: Option<Measure>| {
            let [bytes, cycles] =
                without.map_or(["-", "-"].map(String::from), |it| [it.bytes.to_string(), format!("{:.1}", it.cycles)]);
            _ = writeln!(out, "{name:<36} {bytes:>13} {:>10} {cycles:>14} {:>11.1}", with.bytes, with.cycles);
        };
        self.functions.iter().for_each(|it| row(&format!("{}:{}", it.file, it.name), it.with, it.without));
        let add =
            |sum: Measure, own: Measure| Measure { bytes: sum.bytes + own.bytes, cycles: sum.cycles + own.cycles };
        let with = self.functions.iter().map(|it| it.with).fold(Measure::default(), add);
        row(&msg!("total").to_string(), with, self.functions.iter().filter_map(|it| it.without).reduce(add));
        out
    }

    pub fn json(&self) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let measure = |it: Measure| format!(r#"{{"bytes": {}, "cycles": {:.1}}}"#, it.bytes, it.cycles);
        let patterns = self.patterns.values().map(|(name, place, uses)| {
            format!(r#"{{"name": {}, "defined_at": {}, "uses": {uses}}}"#, quoted(name), quoted(place))
        });
        let functions = self.functions.iter().map(|it| {
            let (with, without) = (measure(it.with), it.without.map_or("null".into(), measure));
            format!(
                r#"{{"file": {}, "name": {}, "with": {with}, "without": {without}}}"#,
                quoted(&it.file),
                quoted(&it.name)
            )
        });
        let [patterns, functions] =
            [Vec::from_iter(patterns), Vec::from_iter(functions)].map(|rows| rows.join(",\n    "));
        format!("{{\n  \"patterns\": [\n    {patterns}\n  ],\n  \"functions\": [\n    {functions}\n  ]\n}}\n")
    }
}
