//! Reads numbers of any of glTF's types. The crate's own readers take only those that need no extension.

use glam::Vec4;
use gltf::accessor::DataType;
use gltf::accessor::sparse::IndexType;
use gltf::buffer::{Data, View};

/// The most items in one accessor. One with no bytes behind it may claim any number.
const LONGEST: usize = 10_000_000;

fn number(bytes: &[u8], sort: DataType, is_share: bool) -> Option<f32> {
    let (number, full) = match sort {
        DataType::F32 => (f32::from_le_bytes(*bytes.first_chunk()?), 1.0),
        DataType::U32 => (u32::from_le_bytes(*bytes.first_chunk()?) as f32, 1.0),
        DataType::I16 => (i16::from_le_bytes(*bytes.first_chunk()?).into(), 32767.0),
        DataType::U16 => (u16::from_le_bytes(*bytes.first_chunk()?).into(), 65535.0),
        DataType::I8 => ((*bytes.first()? as i8).into(), 127.0),
        DataType::U8 => ((*bytes.first()?).into(), 255.0),
    };
    Some(if is_share { (number / full).max(-1.0) } else { number }).filter(|it| it.is_finite())
}

/// All of an accessor's numbers, item after item.
pub(super) fn numbers(accessor: &gltf::Accessor<'_>, buffers: &[Data]) -> Result<Vec<f32>, String> {
    let (count, width) = (accessor.count(), accessor.dimensions().multiplicity());
    let read =
        |view: View<'_>, offset: usize, [count, width]: [usize; 2], sort: DataType, is_share| {
            let bytes = buffers[view.buffer().index()].get(view.offset() + offset..)?;
            let stride = view.stride().unwrap_or(width * sort.size());
            let at = |position: usize| position / width * stride + position % width * sort.size();
            (0..count * width)
                .map(|it| number(bytes.get(at(it)..)?, sort, is_share))
                .collect::<Option<Vec<f32>>>()
        };
    let all = || {
        let (sort, is_share) = (accessor.data_type(), accessor.normalized());
        let mut all = match accessor.view() {
            Some(view) => read(view, accessor.offset(), [count, width], sort, is_share)?,
            None => vec![0.0; count * width],
        };
        if let Some(sparse) = accessor.sparse() {
            let (indices, values) = (sparse.indices(), sparse.values());
            let whole = match indices.index_type() {
                IndexType::U8 => DataType::U8,
                IndexType::U16 => DataType::U16,
                IndexType::U32 => DataType::U32,
            };
            let indices =
                read(indices.view(), indices.offset(), [sparse.count(), 1], whole, false)?;
            let values =
                read(values.view(), values.offset(), [sparse.count(), width], sort, is_share)?;
            for (index, value) in indices.into_iter().zip(values.chunks(width)) {
                all.get_mut(index as usize * width..)?.get_mut(..width)?.copy_from_slice(value);
            }
        }
        Some(all)
    };
    (count <= LONGEST)
        .then(all)
        .flatten()
        .ok_or_else(|| "some of its numbers are missing, not finite, or too many".into())
}

/// Its items, of up to four numbers. A fourth that is not there is 1.
pub(super) fn vectors(
    accessor: &gltf::Accessor<'_>,
    buffers: &[Data],
) -> Result<Vec<Vec4>, String> {
    let vector = |item: &[f32]| {
        Vec4::from_array(std::array::from_fn(|at| {
            item.get(at).copied().unwrap_or(f32::from(at == 3))
        }))
    };
    Ok(numbers(accessor, buffers)?
        .chunks(accessor.dimensions().multiplicity())
        .map(vector)
        .collect())
}
