/// The roundest number beside `exact` that `accept` takes, else `exact`. `accept` also gets the step of the rounding.
pub fn roundest(exact: f64, accept: &dyn Fn(f64, f64) -> bool) -> f64 {
    let size = if exact == 0.0 { 0 } else { exact.abs().log10().floor() as i32 };
    for power in (size - 15..=size + 1).rev().filter(|power| power.abs() <= 22) {
        // These powers of ten are exact, and dividing by one gives the float that prints as the short decimal.
        let scale = 10f64.powi(power.abs());
        let scaled = |units: f64| if power < 0 { units / scale } else { units * scale };
        for units in [5.0, 1.0] {
            let step = scaled(units);
            let nearest = (exact / step).round();
            let other = nearest + if scaled(nearest * units) < exact { 1.0 } else { -1.0 };
            let mut edges = [nearest, other].into_iter().map(|steps| scaled(steps * units) + 0.0);
            if let Some(edge) = edges.find(|&edge| accept(edge, step)) {
                return edge;
            }
        }
    }
    exact
}

/// The value of the finest decimal place that any of the numbers has. For whole ones it is 1.
pub fn last_place(numbers: &[f64]) -> f64 {
    let decimals = numbers.iter().filter_map(|number| Some(number.to_string().split_once('.')?.1.len()));
    1.0 / 10f64.powi(decimals.max().unwrap_or(0) as i32)
}
