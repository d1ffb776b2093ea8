use alidade_gis::classify::{Numbers, Ramp, class_of};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn counts(edges: &[f64], numbers: &[f64]) -> Vec<usize> {
    let count = |class| numbers.iter().filter(|&&number| class_of(edges, number) == class).count();
    (0..edges.len() - 1).map(count).collect()
}

fn repeated(runs: &[(f64, usize)]) -> Vec<f64> {
    runs.iter().flat_map(|&(number, times)| vec![number; times]).collect()
}

fn of(numbers: &[f64]) -> Numbers {
    Numbers::new(numbers.to_vec()).unwrap()
}

#[test]
fn quantiles_hold_equal_numbers_of_rows() {
    let numbers: Vec<f64> = (1..=100).map(f64::from).collect();
    assert_eq!(of(&numbers).quantiles(4), [1., 25., 50., 75., 100.]);
}

#[test]
fn a_heavy_tie_takes_one_class_wherever_it_is() {
    let airports = repeated(&[(0., 900), (1., 60), (2., 20), (3., 6), (4., 4), (7., 5), (12., 4), (60., 1)]);
    assert_eq!(of(&airports).quantiles(5), [0., 0., 1., 2., 5., 60.]);
    let capped: Vec<f64> = (1..=40).map(f64::from).chain([100.; 500]).collect();
    assert_eq!(counts(&of(&capped).quantiles(5), &capped), [10, 10, 10, 10, 500]);
    assert_eq!(of(&repeated(&[(0., 9), (1., 1)])).quantiles(5), [0., 0., 1.]);
    assert_eq!(of(&[7., 7.]).quantiles(5), [7., 7.]);
}

#[test]
fn edges_are_round_even_among_dense_numbers() {
    // The quartiles of the square of a uniform number are 1/16, 1/4 and 9/16.
    let numbers: Vec<f64> = (1..100_000).map(|step| (f64::from(step) / 100_000.).powi(2)).collect();
    assert_eq!(of(&numbers).quantiles(4), [0., 0.06, 0.25, 0.55, 1.]);
    assert_eq!(of(&[0.013, 0.301]).equal_intervals(3), [0.013, 0.11, 0.205, 0.301]);
}

#[test]
fn natural_breaks_fall_in_the_gaps() {
    let numbers = [1., 2., 3., 4., 5., 6., 7., 8., 9., 98., 99., 101., 103., 740.];
    assert_eq!(of(&numbers).natural_breaks(3), [1., 50., 500., 740.]);
    let many: Vec<f64> = (0..60_000).map(|row| f64::from(row % 3 * 1000 + row % 97)).collect();
    assert_eq!(counts(&of(&many).natural_breaks(3), &many), [20_000; 3]);
}

#[test]
fn given_breaks_are_kept_even_beyond_the_numbers() {
    assert_eq!(of(&[3., 8.]).enclosing(vec![0., 5., 10.]), [0., 0., 5., 10., 10.]);
    assert!(Numbers::new(vec![f64::INFINITY]).is_none());
}

#[test]
fn the_outer_edges_are_the_extremes_to_the_last_digit_of_the_others() {
    assert_eq!(of(&[0.012, 0.301]).enclosing(vec![0.059, 0.115]), [0.012, 0.059, 0.115, 0.301]);
    assert_eq!(of(&[-12.345, 67.801]).enclosing(vec![0.5, 20.]), [-12.4, 0.5, 20., 67.9]);
    assert_eq!(of(&[82., 9_818_605.]).enclosing(vec![10_000.]), [82., 10_000., 9_818_605.]);
}

#[test]
fn ramps_are_colorbrewers() {
    assert_eq!(Ramp::YellowBlue.colors(5, false), ["#ffffcc", "#a1dab4", "#41b6c4", "#2c7fb8", "#253494"]);
    assert_eq!(Ramp::Blues.colors(2, true), ["#9ecae1", "#3182bd"]);
    assert_eq!(Ramp::RedBlue.colors(2, false), ["#ef8a62", "#67a9cf"]);
    for count in 1..=60 {
        assert_eq!(Ramp::RedBlue.colors(count, true).len(), count);
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn edges_ascend_round_all_numbers_and_leave_no_class_empty(
        numbers in prop::collection::vec(prop_oneof![9 => (-3..9).prop_map(f64::from), 9 => -1e3..1e3, 1 => prop::num::f64::NORMAL], 1..200),
        classes in 2..10usize,
    ) {
        let all = of(&numbers);
        let (quantiles, natural) = (all.quantiles(classes), all.natural_breaks(classes));
        for edges in [&quantiles, &natural, &all.equal_intervals(classes)] {
            prop_assert!(edges.len() <= classes + 1 && edges.is_sorted(), "{:?}", edges);
            prop_assert!(numbers.iter().all(|number| (edges[0]..=edges[edges.len() - 1]).contains(number)));
        }
        prop_assert!(!counts(&quantiles, &numbers).contains(&0) && !counts(&natural, &numbers).contains(&0));
    }

    #[test]
    fn no_other_three_classes_have_less_variance_than_natural_breaks(numbers in prop::collection::vec(0..60u8, 8..19)) {
        let numbers: Vec<f64> = numbers.into_iter().map(f64::from).collect();
        let squares = |edges: &[f64]| -> f64 {
            let mean = |class| {
                let members: Vec<_> = numbers.iter().filter(|&&number| class_of(edges, number) == class).collect();
                members.iter().copied().sum::<f64>() / members.len() as f64
            };
            numbers.iter().map(|&number| (number - mean(class_of(edges, number))).powi(2)).sum()
        };
        let ours = squares(&of(&numbers).natural_breaks(3));
        for (a, b) in numbers.iter().flat_map(|&a| numbers.iter().map(move |&b| (a, b))).filter(|(a, b)| a < b) {
            prop_assert!(ours <= squares(&[0., a, b, 60.]) + 1e-9);
        }
    }
}
