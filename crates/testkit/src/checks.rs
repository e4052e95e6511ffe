use minamo_renderer::PictureUniform;
use minamo_renderer::gpu::StructLayout;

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
                assert!(
                    module.global_variables.iter().all(|(_, global)| global.ty != handle || global.binding.is_none()),
                    "{:?} has no twin",
                    declared.name
                );
                continue;
            };
            let fields: Vec<_> =
                members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
            assert_eq!(fields, layout.fields, "{}", layout.name);
            check!(*span as usize, <= layout.size, "{}", layout.name);
            unmatched.retain(|name| (*name, *span as usize) != (layout.name, layout.size));
        }
    }
    assert!(unmatched.is_empty(), "no shader has {unmatched:?} at its full size");
}
