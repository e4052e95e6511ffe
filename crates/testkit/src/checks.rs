use minamo_renderer::PictureUniform;
use minamo_renderer::gpu::StructLayout;
use naga::ScalarKind;

#[track_caller]
pub fn assert_fails<T, E: std::fmt::Display>(outcome: Result<T, E>, words: &str) {
    let message = format!("{:#}", outcome.err().unwrap_or_else(|| panic!("no error that says `{words}`")));
    assert!(message.contains(words), "`{message}` does not say `{words}`");
}

/// Asserts a comparison of two numbers, and shows them when it fails.
#[macro_export]
macro_rules! check {
    ($left:expr, $operator:tt $right:expr $(, $($context:tt)+)?) => {{
        let (left, right) = ($left, $right);
        assert!(left $operator right, "{} is {left}, not {} {right}. {}", stringify!($left), stringify!($operator), format_args!("{}", String::new() $(+ &format!($($context)+))?));
    }};
}

/// `None` for a struct, which has a twin of its own.
fn kind_in_rust(type_name: &str) -> Option<ScalarKind> {
    type_name.split(|letter: char| !letter.is_alphanumeric()).find_map(|word| match word {
        "f32" => Some(ScalarKind::Float),
        "u8" | "u32" => Some(ScalarKind::Uint),
        "i32" => Some(ScalarKind::Sint),
        _ => None,
    })
}

fn holds_only(module: &naga::Module, handle: naga::Handle<naga::Type>, kind: ScalarKind) -> bool {
    match &module.types[handle].inner {
        naga::TypeInner::Array { base, .. } => holds_only(module, *base, kind),
        naga::TypeInner::Struct { members, .. } => members.iter().all(|member| holds_only(module, member.ty, kind)),
        other => other.scalar_kind() == Some(kind),
    }
}

/// Every struct that `sources` bind must lie in memory as its twin among `layouts` does, and every twin must be used.
/// A struct's last field may be shorter in some of the shaders.
#[track_caller]
pub fn check_layouts(sources: &[&str], layouts: &[StructLayout]) {
    let mut unmatched: Vec<&str> = layouts.iter().map(|layout| layout.name).collect();
    for source in sources {
        let module =
            naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        for (handle, declared) in module.types.iter() {
            let naga::TypeInner::Struct { members, span } = &declared.inner else { continue };
            let mut twins = layouts.iter().chain([&PictureUniform::LAYOUT]);
            let Some(layout) = twins.find(|layout| declared.name.as_deref() == Some(layout.name)) else {
                // Rust has no struct that ends in an array of any length.
                assert!(
                    declared.inner.is_dynamically_sized(&module.types)
                        || module
                            .global_variables
                            .iter()
                            .all(|(_, global)| global.ty != handle || global.binding.is_none()),
                    "{:?} has no twin",
                    declared.name
                );
                continue;
            };
            assert_eq!(members.len(), layout.fields.len(), "{}", layout.name);
            for (member, &(name, offset, rust_type)) in members.iter().zip(layout.fields) {
                assert_eq!((member.name.as_deref(), member.offset as usize), (Some(name), offset), "{}", layout.name);
                let kind = kind_in_rust(rust_type());
                assert!(
                    kind.is_none_or(|kind| holds_only(&module, member.ty, kind)),
                    "`{name}` of {} is {} in Rust, and another kind of number in WGSL",
                    layout.name,
                    rust_type()
                );
            }
            check!(*span as usize, <= layout.size, "{}", layout.name);
            unmatched.retain(|name| (*name, *span as usize) != (layout.name, layout.size));
        }
    }
    assert!(unmatched.is_empty(), "no shader has {unmatched:?} at its full size");
}

#[test]
#[should_panic = "another kind of number"]
fn a_float_does_not_pass_for_an_integer() {
    let layout = StructLayout { name: "Pair", size: 8, fields: &[("counts", 0, std::any::type_name::<glam::Vec2>)] };
    check_layouts(&["struct Pair { counts: vec2u } @group(0) @binding(0) var<uniform> pair: Pair;"], &[layout]);
}
