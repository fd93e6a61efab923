//! An artist's models, which are made here. Each clip and morph target shows a card of its own colour.

use serde_json::{Value, json};

use super::{count, is_magenta, picture};
use crate::harness::{Folder, assert_says};

/// A glTF file, and the bytes of its buffer.
struct Model(Value, Vec<u8>);

const CARD: [[f32; 3]; 6] =
    [[-1., 0., 0.], [1., 0., 0.], [1., 2., 0.], [-1., 0., 0.], [1., 2., 0.], [-1., 2., 0.]];

impl Model {
    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.0.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        list.as_array_mut().unwrap().push(item);
        list.as_array().unwrap().len() - 1
    }

    fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let bytes = Vec::from_iter(items.as_flattened().iter().flat_map(|it| it.to_le_bytes()));
        let view = json!({"buffer": 0, "byteOffset": self.1.len(), "byteLength": bytes.len()});
        self.1.extend(bytes);
        let view = self.push("bufferViews", view);
        let end = |pick: fn(f32, f32) -> f32| {
            Vec::from_iter((0..N).map(|axis| items.iter().map(|it| it[axis]).reduce(pick)))
        };
        let accessor = json!({
            "bufferView": view, "componentType": 5126, "count": items.len(),
            "type": (["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1]), "min": end(f32::min), "max": end(f32::max),
        });
        self.push("accessors", accessor)
    }

    /// Adds a node with a mesh, and gives its number, which is the mesh's and the material's too.
    fn card(&mut self, name: &str, corners: &[[f32; 3]], [red, green, blue]: [u8; 3]) -> usize {
        let paint = json!({"baseColorFactor": [red, green, blue, 1]});
        let paint =
            self.push("materials", json!({"pbrMetallicRoughness": paint, "doubleSided": true}));
        let part = json!({"attributes": {"POSITION": self.floats(corners)}, "material": paint});
        let mesh = self.push("meshes", json!({"primitives": [part]}));
        let node = self.push("nodes", json!({"name": name, "mesh": mesh}));
        self.0["scenes"][0]["nodes"].as_array_mut().unwrap().push(node.into());
        node
    }

    fn new(colour: [u8; 3]) -> Self {
        let mut model =
            Self(json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}), Vec::new());
        model.card("Body", &CARD, colour);
        model
    }

    /// Adds a clip in which a card, otherwise too small to see, stands before the body.
    fn clip(&mut self, name: &str, colour: [u8; 3]) {
        let node = self.card(name, &CARD.map(|[x, y, _]| [x, y, 0.1]), colour);
        self.0["nodes"][node]["scale"] = json!([0.001, 0.001, 0.001]);
        let keys =
            json!({"input": self.floats(&[[0.0], [1.0]]), "output": self.floats(&[[1.0; 3]; 2])});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": "scale"}});
        self.push("animations", json!({"name": name, "samplers": [keys], "channels": [channel]}));
    }

    fn write(mut self, folder: &Folder) {
        self.push("buffers", json!({"uri": "it.bin", "byteLength": self.1.len()}));
        folder.write("it.gltf", self.0.to_string());
        folder.write("it.bin", self.1);
    }
}

/// A play with a blue creature that is green as it idles, red as it walks, and magenta as it waves or blushes.
fn creature(traits: &str, step: &str) -> Folder {
    let folder = Folder::with_play(&format!(
        r##"area YARD from (-3, 0, -9) to (3, 3, 3) {{ look tiles }}
        prop spot in YARD at (0, 0, 2) {{ look mark }}
        camera front at (0, 1, 5) toward (0, 1, 0)
        action act takes 9s {{ perform {step} }}
        character Blob in YARD at (0, 0, -3) {{
          look model("it.gltf", height: 2m, heading: 0)
          moves walking(cruise: 1)
          goal go {{ do act }}
          {traits}
        }}"##
    ));
    let mut model = Model::new([0, 0, 1]);
    model.clip("Armature|Idle_Loop", [0, 1, 0]);
    model.clip("Walking", [1, 0, 0]);
    model.clip("Wave", [1, 0, 1]);
    let cheek = model.card("Cheek", &[[0.0, 0.0, 0.2]; 6], [1, 0, 1]);
    let target = json!([{"POSITION": model.floats(&CARD)}]);
    model.0["meshes"][cheek]["primitives"][0]["targets"] = target;
    model.0["meshes"][cheek]["extras"] = json!({"targetNames": ["Blush"]});
    model.write(&folder);
    folder
}

/// Whether it shows green, red and magenta.
fn colours(folder: &Folder) -> [bool; 3] {
    let pixels = picture(folder, "main.play --for 2s");
    let is_green = |[red, green, blue]: [u8; 3]| green > 110 && red < 50 && blue < 50;
    let is_red = |[red, green, blue]: [u8; 3]| red > 110 && green < 50 && blue < 50;
    [is_green, is_red, is_magenta].map(|is_wanted| count(&pixels, is_wanted) > 500)
}

#[test]
fn clips_follow_what_the_body_does_with_no_set_up() {
    assert_eq!(colours(&creature("", "hold")), [true, false, false]);
    assert_eq!(colours(&creature("", "approach(spot)")), [false, true, false]);
    assert_eq!(colours(&creature("", "clip(\"wave\", lasts: 9s)")), [false, false, true]);
}

#[test]
fn a_feature_drives_a_morph_target() {
    let blushing = |level| format!("feature shy = {level}  shows shy as \"Blush\"");
    assert!(!colours(&creature(&blushing(0), "hold"))[2]);
    assert!(colours(&creature(&blushing(20), "hold"))[2]);
}

#[test]
fn a_wrong_name_is_answered_with_the_models_own() {
    let folder = creature("", "clip(\"Dance\")");
    assert_says(&folder.pathema("check ."), 0, &["\"Dance\"", "\"Walking\", \"Wave\""]);
    folder.edit("main.play", "height: 2m", "walk: \"Stroll\"");
    assert_says(&folder.pathema("check ."), 2, &["no clip \"Stroll\"", "\"Walking\", \"Wave\""]);
}

/// A magenta card as scenery, after a change.
fn exported(change: impl Fn(&mut Model)) -> Folder {
    let folder = Folder::with_play(
        "area YARD from (-3, 0, -3) to (3, 3, 3) { look tiles }\nscenery sky(hour: 12)\n\
         scenery model(\"it.gltf\", size: 2m)\ncamera front at (0, 1, 5) toward (0, 1, 0)",
    );
    let mut model = Model::new([1, 0, 1]);
    change(&mut model);
    model.write(&folder);
    folder
}

#[test]
fn a_model_looks_the_same_however_it_was_exported() {
    let shown = |change: fn(&mut Model)| picture(&exported(change), "main.play --for 0.2s");
    let plain = shown(|_| {});
    assert!(count(&plain, is_magenta) > 3000);
    let ways: [fn(&mut Model); 5] = [
        |model| model.0["nodes"][0]["scale"] = json!([-100, 100, 100]),
        |model| model.0["extensionsRequired"] = json!(["KHR_lights_punctual"]),
        |model| {
            let strip = model.floats(&[CARD[0], CARD[1], CARD[5], CARD[2]]);
            let part = &mut model.0["meshes"][0]["primitives"][0];
            (part["mode"], part["attributes"]["POSITION"]) = (5.into(), strip.into());
        },
        |model| {
            let glossy = json!({"diffuseFactor": [1, 0, 1, 1]});
            model.0["materials"][0] =
                json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}});
        },
        // Its joints alone place a skinned mesh.
        |model| {
            let joints = model.floats(&[[0.0; 4]; 6]);
            model.0["accessors"][joints]["componentType"] = 5123.into();
            let weights = model.floats(&[[1.0, 0.0, 0.0, 0.0]; 6]);
            let vertex = &mut model.0["meshes"][0]["primitives"][0]["attributes"];
            (vertex["JOINTS_0"], vertex["WEIGHTS_0"]) = (joints.into(), weights.into());
            model.0["nodes"] =
                json!([{"mesh": 0, "skin": 0, "rotation": [0.6, 0, 0, 0.8]}, {"name": "Hips"}]);
            model.0["scenes"][0]["nodes"] = json!([0, 1]);
            model.push("skins", json!({"joints": [1]}));
        },
    ];
    for (number, way) in ways.into_iter().enumerate() {
        let apart = shown(way)
            .iter()
            .zip(&plain)
            .filter(|(one, other)| one[0].abs_diff(other[0]) > 9)
            .count();
        assert!(apart < 50, "export {number} differs in {apart} pixels");
    }
}

#[test]
fn a_compressed_mesh_is_refused_by_name() {
    let folder =
        exported(|model| model.0["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]));
    let line = "run . --stage offscreen --fast --for 1s --size 64x64 --screenshot it.png";
    assert_says(&folder.pathema(line), 1, &["it.gltf", "Draco", "export"]);
}

#[test]
fn the_glade_has_a_fox_and_a_pond_at_every_quality() {
    for quality in ["low", "high"] {
        let pixels = picture(&Folder::empty(), &format!("glade --for 0.5s --quality {quality}"));
        let fur =
            count(&pixels, |[red, green, blue]| red > 90 && red / 3 * 2 > green && green > blue);
        let water = count(&pixels[320 * 120..], |[red, _, blue]| blue > red);
        assert!(fur > 30 && water > 300, "{quality}: {fur} of fur, {water} of water");
    }
}
