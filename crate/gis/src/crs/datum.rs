//! What a system loses on its way to WGS84. No shift grid is shipped, and heights are not shifted.

use super::parameter;
use alidade_message::{Message, msg};
use alidade_project::Crs;

/// What accuracy is lost between this CRS and WGS84. Whoever imports, reprojects or combines layers passes it on.
pub fn caveat(crs: &Crs) -> Option<Message> {
    let heights = parameter(&crs.proj, "heights").map(|heights| {
        msg!(
            "Heights are in {heights}. They are kept as they are, and only the horizontal system, {crs}, is written to files.",
            heights = heights.replace('_', " "),
            crs = crs.name()
        )
    });
    shift_caveat(crs).into_iter().chain(heights).reduce(Message::then)
}

fn shift_caveat(crs: &Crs) -> Option<Message> {
    let (name, word) = (crs.name(), |key| parameter(&crs.proj, key));
    // Datums on GRS80 or WGS84 are centred on the Earth.
    let is_modern = word("a") == Some("6378137") && word("rf").is_some_and(|rf| rf.starts_with("298.257"));
    let loss = match word("accuracy").and_then(|range| range.split_once(',')) {
        Some((_, "999")) => msg!("{crs} is shifted to WGS84 by parameters whose accuracy is not known.", crs = name),
        // WGS84 itself is no better defined.
        Some((_, worst)) if worst.parse().is_ok_and(|metres: f64| metres <= 1.0) => return None,
        Some((best, worst)) if best == worst => {
            msg!(
                "{crs} is shifted to WGS84 by parameters that are good to about {metres} m.",
                crs = name,
                metres = best
            )
        }
        Some((best, worst)) => msg!(
            "{crs} is shifted to WGS84 by regional parameters that are good to between {best} and {worst} m.",
            crs = name,
            best = best,
            worst = worst
        ),
        None if is_modern || word("datum").is_some() => return None,
        None if word("towgs84").is_some() => {
            word("lacks")?;
            msg!("{crs} is shifted to WGS84 by its own parameters, which may be off by several metres.", crs = name)
        }
        None => msg!(
            "No datum shift is known from {crs} to WGS84, so positions may be off by hundreds of metres.",
            crs = name
        ),
    };
    let grid = word("lacks").map(|_| msg!("The shift grid that would do better is not available."));
    Some(grid.into_iter().fold(loss, Message::then))
}
