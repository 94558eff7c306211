//! IEEE arithmetic on the encodings of the float modes, in software, so that no result depends on the host.
//!
//! Everything rounds to nearest, ties to even, and reports the exceptions that it raised.

use super::arith::BinaryOp;
use super::mode::Mode;
use rustc_apfloat::ieee::{Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};
use std::cmp::Ordering;

/// Evaluates `$body` with `$format` naming the software float type of `$mode`.
macro_rules! with_format {
    ($mode:expr, $format:ident => $body:expr) => {
        match $mode {
            Mode::HF => {
                type $format = Half;
                $body
            }
            Mode::SF => {
                type $format = Single;
                $body
            }
            Mode::DF => {
                type $format = Double;
                $body
            }
            Mode::TF => {
                type $format = Quad;
                $body
            }
            other => unreachable!("{other} is not a float mode"),
        }
    };
}

pub fn sign_bit(mode: Mode) -> u128 {
    1 << (mode.bits() - 1)
}

/// The bits of the significand, counting the implicit one.
pub fn precision(mode: Mode) -> u32 {
    with_format!(mode, F => F::PRECISION as u32)
}

pub fn infinity(mode: Mode) -> u128 {
    with_format!(mode, F => F::INFINITY.to_bits())
}

pub fn is_nan(mode: Mode, a: u128) -> bool {
    a & !sign_bit(mode) > infinity(mode)
}

/// The quiet NaN that a machine makes on which the top bit of the fraction means signaling.
pub fn legacy_nan(mode: Mode) -> u128 {
    infinity(mode) | ((1 << (precision(mode) - 2)) - 1)
}

/// Reads a decimal or hexadecimal literal that has no suffix.
pub fn parse(mode: Mode, text: &str) -> Option<StatusAnd<u128>> {
    with_format!(mode, F => Some(F::from_str_r(text, Round::NearestTiesToEven).ok()?.map(F::to_bits)))
}

/// Decimal text with enough digits to read back as the same value.
pub fn to_decimal(mode: Mode, a: u128) -> String {
    with_format!(mode, F => F::from_bits(a).to_string())
}

pub fn binary(op: BinaryOp, mode: Mode, a: u128, b: u128) -> Option<StatusAnd<u128>> {
    with_format!(mode, F => {
        let (a, b) = (F::from_bits(a), F::from_bits(b));
        let result = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            BinaryOp::Mul => a * b,
            BinaryOp::Div => a / b,
            BinaryOp::Min => Status::OK.and(a.min(b)),
            BinaryOp::Max => Status::OK.and(a.max(b)),
            BinaryOp::CopySign => Status::OK.and(a.copy_sign(b)),
            _ => return None,
        };
        Some(result.map(F::to_bits))
    })
}

pub fn compare(mode: Mode, a: u128, b: u128) -> Option<Ordering> {
    with_format!(mode, F => F::from_bits(a).partial_cmp(&F::from_bits(b)))
}

pub fn convert(from: Mode, to: Mode, a: u128) -> StatusAnd<u128> {
    // Every format widens to quad exactly, so this rounds once.
    let wide: StatusAnd<Quad> = with_format!(from, F => F::from_bits(a).convert(&mut false));
    let result = with_format!(to, F => FloatConvert::<F>::convert(wide.value, &mut false).map(F::to_bits));
    StatusAnd { status: wide.status | result.status, ..result }
}

pub fn from_signed(mode: Mode, a: i128) -> StatusAnd<u128> {
    with_format!(mode, F => F::from_i128(a).map(F::to_bits))
}

pub fn from_unsigned(mode: Mode, a: u128) -> StatusAnd<u128> {
    with_format!(mode, F => F::from_u128(a).map(F::to_bits))
}

/// Truncates toward zero, saturating at the ends of an integer of `bits` bits.
pub fn to_int(mode: Mode, a: u128, bits: u32, signed: bool) -> StatusAnd<u128> {
    with_format!(mode, F => {
        let a = F::from_bits(a);
        if signed { a.to_i128(bits as usize).map(|int| int as u128) } else { a.to_u128(bits as usize) }
    })
}
