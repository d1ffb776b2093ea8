use super::cell::{Cell, NULL, float, int, real, whole};
use alidade_project::Value;

/// The number that a text holds, with nothing else but spaces.
pub fn parse(text: &str) -> Option<Value<'static>> {
    let text = text.trim();
    let fraction = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float);
    text.parse().ok().map(Value::Int).or_else(fraction)
}

/// Whole numbers stay exact for as long as they fit 64 bits.
#[inline]
pub fn arithmetic(args: &[Value], exact: fn(i64, i64) -> Option<i64>, rough: fn(f64, f64) -> f64) -> Cell<'static> {
    let exact = whole(args[0]).zip(whole(args[1])).and_then(|(a, b)| exact(a, b));
    exact.map_or_else(|| float(rough(real(args[0]), real(args[1]))), int)
}

pub fn remainder(args: &[Value]) -> Cell<'static> {
    arithmetic(args, |a, b| (b != 0).then(|| a.wrapping_rem(b)), |a, b| a % b)
}

pub fn cast(value: Value, convert: fn(Value) -> Cell<'static>) -> Cell<'static> {
    match value {
        Value::Text(text) | Value::Json(text) => parse(text).map_or(NULL, convert),
        _ => convert(value),
    }
}

pub fn truncated(number: Value) -> Cell<'static> {
    int(whole(number).unwrap_or(real(number) as i64))
}

pub fn to_whole(number: Value, round: fn(f64) -> f64) -> Cell<'static> {
    whole(number).map_or_else(|| float(round(real(number))), int)
}

pub fn logarithm(number: Value, log: fn(f64) -> f64) -> Cell<'static> {
    if real(number) > 0.0 { float(log(real(number))) } else { NULL }
}

/// Halves go away from zero. Negative places round to tens, hundreds and so on.
pub fn round(args: &[Value]) -> Cell<'static> {
    let (number, places) = (real(args[0]), args.get(1).map_or(0.0, |&places| real(places)).clamp(-30.0, 30.0) as i32);
    let scale = 10f64.powi(places.abs());
    let scaled = if places < 0 { number / scale } else { number * scale };
    if scaled.abs() >= 1e15 {
        return float(number);
    }
    // 1.005 is stored as a hair less, and is still a half to the person who wrote it.
    let rounded = (scaled * (1.0 + f64::EPSILON)).round() + 0.0;
    float(if places < 0 { rounded * scale } else { rounded / scale })
}
