//! A feature's geometry as WKB, whose type codes it shares, so that arcs and surfaces are read in one place.

use super::slot::geometry::*;
use super::view::{View, damaged};
use crate::limits;
use alidade_message::{Result, bail};
use std::ops::Range;

pub struct Transcoder {
    pub wkb: Vec<u8>,
    /// Parts may point at the same bytes, so a small feature could stand for an endless one.
    most: usize,
}

struct Vertices<'a> {
    xy: &'a [[u8; 16]],
    z: &'a [[u8; 8]],
    m: &'a [[u8; 8]],
}

impl Transcoder {
    pub fn new() -> Self {
        Transcoder { wkb: Vec::new(), most: 0 }
    }

    /// `size` is that of the whole feature, and `kind` the header's, or 0.
    pub fn feature(&mut self, geometry: View, kind: u8, size: usize) -> Result<()> {
        self.wkb.clear();
        self.most = size.saturating_mul(4);
        self.geometry(geometry, kind, 0)
    }

    fn geometry(&mut self, geometry: View, kind: u8, depth: usize) -> Result<()> {
        if self.wkb.len() > self.most || depth > limits::COLLECTION_DEPTH + 3 {
            return Err(damaged());
        }
        let kind = if kind == 0 { geometry.byte(TYPE)? } else { kind };
        let vertices = Vertices {
            xy: geometry.items::<8>(XY)?.as_flattened().as_chunks().0,
            z: geometry.items(Z)?,
            m: geometry.items(M)?,
        };
        if [vertices.z, vertices.m].iter().any(|extra| !extra.is_empty() && extra.len() < vertices.xy.len()) {
            return Err(damaged());
        }
        let (all, mut runs, mut start) = (0..vertices.xy.len(), Vec::new(), 0);
        for end in geometry.items(ENDS)?.iter().map(|end| u32::from_le_bytes(*end) as usize) {
            runs.push(Some(start..end).filter(|_| start <= end && end <= all.end).ok_or_else(damaged)?);
            start = end;
        }
        if start < all.end {
            runs.push(start..all.end);
        }
        self.header(kind, &vertices);
        match kind {
            1 if all.is_empty() => {
                let extra = [vertices.z, vertices.m].iter().filter(|extra| !extra.is_empty()).count();
                self.wkb.extend(f64::NAN.to_le_bytes().repeat(2 + extra));
            }
            1 => self.positions(&vertices, 0..1),
            2 | 8 => self.line(&vertices, all),
            3 | 17 => {
                self.count(runs.len());
                runs.into_iter().for_each(|ring| self.line(&vertices, ring));
            }
            4 => {
                self.count(all.len());
                for at in all {
                    self.header(1, &vertices);
                    self.positions(&vertices, at..at + 1);
                }
            }
            5 | 16 => {
                self.count(runs.len());
                for run in runs {
                    self.header(if kind == 5 { 2 } else { 17 }, &vertices);
                    if kind == 16 {
                        self.count(1);
                    }
                    self.line(&vertices, run);
                }
            }
            // Early writers gave a lone polygon no part of its own.
            6 if !all.is_empty() => {
                self.count(1);
                self.geometry(geometry, 3, depth + 1)?;
            }
            6 | 7 | 9..=12 | 15 => {
                let parts = geometry.tables(PARTS)?;
                self.count(parts.len());
                for part in parts {
                    self.geometry(part?, if matches!(kind, 6 | 15) { 3 } else { 0 }, depth + 1)?;
                }
            }
            0 if all.is_empty() && depth == 0 => self.wkb.clear(),
            _ => bail!("invalid_file", "Its geometry type, {code}, is not known.", code = u32::from(kind)),
        }
        Ok(())
    }

    fn header(&mut self, kind: u8, vertices: &Vertices) {
        let extra = 1000 * usize::from(!vertices.z.is_empty()) + 2000 * usize::from(!vertices.m.is_empty());
        self.wkb.push(1);
        self.count(usize::from(kind) + extra);
    }

    fn count(&mut self, count: usize) {
        self.wkb.extend((count as u32).to_le_bytes());
    }

    fn line(&mut self, vertices: &Vertices, run: Range<usize>) {
        self.count(run.len());
        self.positions(vertices, run);
    }

    fn positions(&mut self, vertices: &Vertices, run: Range<usize>) {
        for at in run {
            self.wkb.extend_from_slice(&vertices.xy[at]);
            [vertices.z, vertices.m].iter().filter_map(|extra| extra.get(at)).for_each(|value| self.wkb.extend(value));
        }
    }
}
