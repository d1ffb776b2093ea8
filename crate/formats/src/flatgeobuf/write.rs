use super::{ColumnType, MAGIC, index, slot};
use crate::tally::Tally;
use crate::{CrsTexts, Host, NamedTable, wkb};
use alidade_message::{Result, msg};
use alidade_project::{FieldType, GeometryKind, Receipt, Shape, Table, Value};
use flatbuffers::{FlatBufferBuilder, TableFinishedWIPOffset, WIPOffset, field_index_to_field_offset as place};

type Built = WIPOffset<TableFinishedWIPOffset>;

pub fn write(layer: NamedTable, host: &dyn Host, receipt: &mut Receipt, progress: &dyn Fn(f64)) -> Result<Vec<u8>> {
    let table = layer.table;
    let crs = table.crs().map(|crs| host.crs_texts(crs)).transpose()?;
    if crs.as_ref().is_some_and(|crs| crs.epsg.is_none() && crs.ogc_wkt.is_none()) {
        receipt.warnings.push(msg!("The coordinate system could not be recorded."));
    }
    let extra = table.shapes().map_or([false; 2], |shapes| [shapes.has_z(), shapes.has_m()]);
    let (mut builder, mut properties) = (FlatBufferBuilder::new(), Vec::new());
    let (mut features, mut leaves) = (Vec::new(), Vec::new());
    let [mut empty, mut flat, mut timed] = [Tally::default(); 3];
    for row in 0..table.len() {
        let shape = table.shapes().and_then(|shapes| shapes.get(row));
        if let Some(shape) = shape {
            if shape.is_empty() {
                empty.add(row);
            } else if wkb::dimensions(shape) != extra {
                flat.add(row);
            }
            if (0..shape.vertices().len()).any(|at| !shape.measures(at).time.is_nan()) {
                timed.add(row);
            }
            leaves.extend(index::bounds(shape).map(|bounds| (bounds, features.len() as u64)));
        }
        builder.reset();
        let geometry = shape.filter(|shape| !shape.is_empty()).map(|shape| geometry(&mut builder, shape, extra));
        write_properties(&mut properties, table, row);
        let properties = (!properties.is_empty()).then(|| builder.create_vector(&properties));
        let feature = builder.start_table();
        geometry.into_iter().for_each(|built| builder.push_slot_always(place(slot::feature::GEOMETRY), built));
        properties.into_iter().for_each(|built| builder.push_slot_always(place(slot::feature::PROPERTIES), built));
        let feature = builder.end_table(feature);
        builder.finish_size_prefixed(feature, None);
        features.extend_from_slice(builder.finished_data());
        if row.is_multiple_of(4096) {
            progress(row as f64 / table.len() as f64);
        }
    }
    empty.report(&mut receipt.warnings, msg!("Empty geometries were written as no geometry."));
    flat.report(&mut receipt.warnings, msg!("Where other rows have Z or M values, those without got NaN."));
    timed.report(&mut receipt.warnings, msg!("The time at each vertex was left out."));

    // A row without geometry has no place in an index.
    let is_indexed = !leaves.is_empty() && leaves.len() == table.len();
    let envelope = leaves.iter().map(|leaf| leaf.0).reduce(index::union);
    let mut out = [MAGIC, &header(layer, crs, envelope, extra, is_indexed)].concat();
    if is_indexed {
        index::write(&mut out, leaves);
    }
    out.append(&mut features);
    Ok(out)
}

fn header(
    NamedTable { name, table }: NamedTable,
    crs: Option<CrsTexts>,
    envelope: Option<index::Bounds>,
    [has_z, has_m]: [bool; 2],
    is_indexed: bool,
) -> Vec<u8> {
    let mut builder = FlatBufferBuilder::new();
    let columns = table.fields.iter().map(|field| {
        let kind = match field.kind() {
            FieldType::Boolean => ColumnType::Bool,
            FieldType::Int32 => ColumnType::Int,
            FieldType::Int64 => ColumnType::Long,
            FieldType::Float => ColumnType::Double,
            FieldType::Text => ColumnType::String,
            FieldType::Date | FieldType::Timestamp => ColumnType::DateTime,
            FieldType::Json => ColumnType::Json,
        };
        let (name, column) = (builder.create_string(&field.name), builder.start_table());
        builder.push_slot_always(place(slot::column::NAME), name);
        builder.push_slot_always(place(slot::column::TYPE), kind as u8);
        builder.end_table(column)
    });
    let columns: Vec<Built> = columns.collect();
    let columns = builder.create_vector(&columns);
    let crs = crs.map(|texts| {
        let authority = texts.epsg.map(|_| builder.create_string("EPSG"));
        let (wkt, crs) = (texts.ogc_wkt.map(|wkt| builder.create_string(&wkt)), builder.start_table());
        authority.into_iter().for_each(|text| builder.push_slot_always(place(slot::crs::ORG), text));
        wkt.into_iter().for_each(|text| builder.push_slot_always(place(slot::crs::WKT), text));
        builder.push_slot(place(slot::crs::CODE), texts.epsg.unwrap_or(0), 0);
        builder.end_table(crs)
    });
    let kind = match table.shapes().map(|shapes| shapes.kinds()).as_deref() {
        Some(&[only]) => only as u8,
        _ => 0,
    };
    let (name, envelope) = (builder.create_string(name), envelope.map(|sides| builder.create_vector(&sides)));
    let header = builder.start_table();
    builder.push_slot_always(place(slot::header::FEATURES_COUNT), table.len() as u64);
    builder.push_slot_always(place(slot::header::NAME), name);
    builder.push_slot_always(place(slot::header::COLUMNS), columns);
    envelope.into_iter().for_each(|built| builder.push_slot_always(place(slot::header::ENVELOPE), built));
    crs.into_iter().for_each(|built| builder.push_slot_always(place(slot::header::CRS), built));
    builder.push_slot_always(place(slot::header::INDEX_NODE_SIZE), if is_indexed { index::NODE_SIZE } else { 0 });
    builder.push_slot(place(slot::header::GEOMETRY_TYPE), kind, 0);
    builder.push_slot(place(slot::header::HAS_Z), has_z, false);
    builder.push_slot(place(slot::header::HAS_M), has_m, false);
    let header = builder.end_table(header);
    builder.finish_size_prefixed(header, None);
    builder.finished_data().into()
}

/// Empty parts are left out, since readers take them for damage.
fn geometry(builder: &mut FlatBufferBuilder, shape: Shape, [has_z, has_m]: [bool; 2]) -> Built {
    let parts = || shape.parts().filter(|part| !part.is_empty());
    let mut vectors = Vec::new();
    if matches!(shape.kind(), GeometryKind::MultiPolygon | GeometryKind::GeometryCollection) {
        let parts: Vec<_> = parts().map(|part| geometry(builder, part, [has_z, has_m])).collect();
        vectors.push((slot::geometry::PARTS, builder.create_vector(&parts).as_union_value()));
    } else {
        let (all, mut end) = (0..shape.vertices().len(), 0);
        let mut add = |slot, values: Vec<f64>| vectors.push((slot, builder.create_vector(&values).as_union_value()));
        add(slot::geometry::XY, shape.vertices().iter().flat_map(|at| [at.x, at.y]).collect());
        if has_z {
            add(slot::geometry::Z, all.clone().map(|at| shape.measures(at).z).collect());
        }
        if has_m {
            add(slot::geometry::M, all.map(|at| shape.measures(at).m).collect());
        }
        let ends = parts().map(|part| {
            end += part.vertices().len() as u32;
            end
        });
        let ends: Vec<_> = ends.collect();
        if ends.len() > 1 {
            vectors.push((slot::geometry::ENDS, builder.create_vector(&ends).as_union_value()));
        }
    }
    let table = builder.start_table();
    vectors.into_iter().for_each(|(slot, vector)| builder.push_slot_always(place(slot), vector));
    builder.push_slot_always(place(slot::geometry::TYPE), shape.kind() as u8);
    builder.end_table(table)
}

fn write_properties(out: &mut Vec<u8>, table: &Table, row: usize) {
    out.clear();
    for (index, field) in table.fields.iter().enumerate() {
        let value = field.column.get(row);
        if !value.is_null() {
            out.extend((index as u16).to_le_bytes());
        }
        let mut text = |text: &str| out.extend((text.len() as u32).to_le_bytes().iter().chain(text.as_bytes()));
        match value {
            Value::Null => {}
            Value::Text(own) | Value::Json(own) => text(own),
            Value::Date(_) | Value::Timestamp(_) => text(&value.to_string()),
            Value::Boolean(flag) => out.push(flag.into()),
            Value::Int(number) if field.kind() == FieldType::Int32 => out.extend((number as i32).to_le_bytes()),
            Value::Int(number) => out.extend(number.to_le_bytes()),
            Value::Float(number) => out.extend(number.to_le_bytes()),
        }
    }
}
