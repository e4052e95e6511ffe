//! A shader's bindings as a Rust struct, so that they are declared in the shader alone.

/// The number, the name and the type in a line such as `@binding(3) var<uniform> water: Water;`.
fn binding(declaration: &str) -> Option<(usize, &str, &str)> {
    let (number, rest) = declaration.split_once(';')?.0.split_once(')')?;
    let (variable, kind) = rest.split_once(':')?;
    let name = variable.split_whitespace().last()?;
    Some((number.parse().ok()?, name, if variable.contains("<uniform>") { "uniform" } else { kind.trim() }))
}

pub fn declare(name: &str, wgsl: &str) -> String {
    let mut bindings: Vec<_> = wgsl.split("@binding(").skip(1).filter_map(binding).collect();
    bindings.sort();
    assert!(
        bindings.iter().map(|(number, ..)| *number).eq(0..bindings.len()),
        "bindings count up from 0: {bindings:?}"
    );
    let count = bindings.len();
    let fields: String =
        bindings.iter().map(|(_, name, kind)| format!("#[doc = \"`{kind}`\"] pub {name}: T,")).collect();
    let in_order: String = bindings.iter().map(|(_, name, _)| format!("self.{name},")).collect();
    let kinds: Vec<&str> = bindings.iter().map(|(.., kind)| *kind).collect();
    format!(
        "/// Something for each binding of the shader, by its name there.
        pub struct {name}<T> {{ {fields} }}
        impl {name}<()> {{
            /// The type of each binding in WGSL, or `uniform`, in order.
            pub const KINDS: [&str; {count}] = {kinds:?};
        }}
        impl<T> {name}<T> {{
            /// In the order of their numbers.
            pub fn in_order(self) -> [T; {count}] {{ [{in_order}] }}
        }}\n"
    )
}
