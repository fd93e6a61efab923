//! Opens a glTF file and those beside it, or says what to do about it.

use std::path::Path;

use gltf::buffer::{Data, Source};
use gltf::{Document, Gltf};

/// The extensions that a file may need, by how their names begin. Lights and fine materials are left out of the picture.
const KNOWN: [&str; 4] =
    ["KHR_materials_", "KHR_lights_", "KHR_mesh_quantization", "KHR_texture_transform"];

/// The way to do without an extension.
fn advice(extension: &str) -> &'static str {
    match extension {
        _ if extension.contains("draco") => {
            "its meshes are compressed with Draco; export it again without compression (in Blender, untick Data > Compression)"
        }
        _ if extension.contains("meshopt") => {
            "its meshes are compressed with meshopt; export it again without compression (with gltfpack, leave out -c and -cc)"
        }
        _ if extension.contains("texture") => "export it again with its textures as PNG or JPEG",
        _ => "export it again without that",
    }
}

pub(super) fn open(path: &Path) -> Result<(Document, Vec<Data>), String> {
    let bytes = std::fs::read(path).map_err(|why| why.to_string())?;
    let Gltf { document, mut blob } = Gltf::from_slice_without_validation(&bytes)
        .map_err(|why| format!("it is not glTF, or is damaged: {why}"))?;
    let mut json = document.into_json();
    if let Some(unknown) = json
        .extensions_required
        .drain(..)
        .find(|it| !KNOWN.iter().any(|known| it.starts_with(known)))
    {
        return Err(format!("it needs {unknown}: {}", advice(&unknown)));
    }
    let document = Document::from_json(json).map_err(|why| why.to_string())?;
    let buffer = |it: gltf::Buffer<'_>| match it.source() {
        Source::Uri(uri) => beside(path, uri).map(Data),
        Source::Bin => blob.take().map(Data).ok_or_else(|| "it is cut short".into()),
    };
    let buffers = document.buffers().map(buffer).collect::<Result<_, _>>()?;
    Ok((document, buffers))
}

/// The bytes of a file that it names, or that the name itself holds.
fn beside(path: &Path, uri: &str) -> Result<Vec<u8>, String> {
    let read = Data::from_source(Source::Uri(uri), Some(path.parent().unwrap_or(path)));
    read.map(|it| it.0).map_err(|why| {
        format!("cannot read `{}`, which belongs beside it: {why}", pathema_protocol::excerpt(uri))
    })
}

/// An image's name and its bytes.
pub(super) fn image(
    path: &Path,
    image: &gltf::Image<'_>,
    buffers: &[Data],
) -> Result<(String, Vec<u8>), String> {
    let name = format!("image {}", image.index());
    match image.source() {
        gltf::image::Source::Uri { uri, .. } if uri.starts_with("data:") => {
            Ok((name, beside(path, uri)?))
        }
        gltf::image::Source::Uri { uri, .. } => {
            Ok((format!("`{}`", pathema_protocol::excerpt(uri)), beside(path, uri)?))
        }
        gltf::image::Source::View { view, .. } => {
            let bytes =
                buffers[view.buffer().index()].get(view.offset()..view.offset() + view.length());
            Ok((name, bytes.ok_or("it is cut short")?.into()))
        }
    }
}
