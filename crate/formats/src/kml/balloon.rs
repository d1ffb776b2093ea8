//! ArcGIS and others write a placemark's attributes only as an HTML table in its description.

use crate::markup::unescape;

/// The name and the value in each row of two cells.
pub fn attributes(html: &str) -> Vec<(String, String)> {
    let (mut pairs, mut cells, mut is_in_cell) = (Vec::new(), Vec::<String>::new(), false);
    for (tag, text) in html.split('<').skip(1).filter_map(|piece| piece.split_once('>')) {
        let name = tag.split_ascii_whitespace().next().unwrap_or_default().trim_end_matches('/');
        let is = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        if is(&["td", "th"]) {
            cells.push(String::new());
            is_in_cell = true;
        } else if is(&["/td", "/th"]) {
            is_in_cell = false;
        } else if is(&["tr", "/tr", "table", "/table"]) {
            if let [name, value] = &cells[..] {
                let (name, value) = (unescape(name), unescape(value));
                pairs.push((name.trim().trim_end_matches(':').trim_end().to_owned(), value.trim().to_owned()));
            } else if cells.len() > 2 {
                return Vec::new();
            }
            cells.clear();
            is_in_cell = false;
        }
        if let Some(cell) = cells.last_mut().filter(|_| is_in_cell) {
            cell.extend(is(&["br"]).then_some('\n'));
            cell.push_str(text);
        }
    }
    pairs.retain(|(name, _)| {
        (1..=64).contains(&name.len()) && name.contains(char::is_alphabetic) && !name.contains('\n')
    });
    pairs
}
