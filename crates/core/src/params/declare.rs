/// Declares an effect's parameter struct, its presets, and its [`Params`](crate::Params) implementation.
///
/// ```
/// minamo_core::params! {
///     /// How the mist looks.
///     pub struct MistParams for "mist" {
///         ["Look"]
///         /// How far one can see.
///         reach: f32 = 20.0, [1.0, 100.0], "m";
///         /// Whether it drifts.
///         drift: bool = true;
///     }
///     presets {
///         /// Nothing shows.
///         SOUP "soup" { reach: 1.0, ..DEFAULT }
///     }
/// }
/// assert_eq!(MistParams::SOUP.reach, 1.0);
/// ```
#[macro_export]
macro_rules! params {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident for $effect:literal {
            $($([$group:literal])? $(#[doc = $doc:literal])+
            $field:ident: $type:ty = $default:expr $(, [$min:literal, $max:literal] $(, $unit:literal)?)?;)+
        }
        presets {
            $($(#[doc = $preset_doc:literal])+
            $constant:ident $preset:literal { $($changed:ident: $value:expr,)* ..$base:ident })*
        }
    ) => {
        $crate::reflected! {
            $(#[$attribute])*
            #[derive(Debug, Clone, Copy, PartialEq)]
            pub struct $name {
                $($(#[doc = $doc])+
                #[doc = concat!("\n\nDefault `", stringify!($default), "`"
                    $(, ", from ", stringify!($min), " to ", stringify!($max) $(, " ", $unit)?)?, ".")]
                pub $field: $type $([$min, $max])?,)+
            }
        }

        impl $name {
            /// The best-looking form for most uses.
            pub const DEFAULT: Self = Self { $($field: $default,)+ };
            $($(#[doc = $preset_doc])+
            pub const $constant: Self = Self { $($changed: $value,)* ..Self::$base };)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self::DEFAULT
            }
        }

        impl $crate::Params for $name {
            const SCHEMA: &'static $crate::Schema = &$crate::Schema {
                effect: $effect,
                type_name: stringify!($name),
                specs: &[$($crate::Spec {
                    name: stringify!($field),
                    starts_group: concat!($($group)?),
                    doc: concat!($($doc),+),
                    unit: concat!($($($unit)?)?),
                    kind: <$type as $crate::Field>::KIND,
                    range: [$(($min as f32, $max as f32),)? (0.0, 1.0)][0],
                },)+],
                presets: &[("default", "The best-looking form for most uses."), $(($preset, concat!($($preset_doc),+)),)*],
                preset_values: |index| {
                    let preset = [Self::DEFAULT, $(Self::$constant,)*][index];
                    vec![$($crate::Field::to_value(preset.$field),)+]
                },
            };

            #[inline]
            fn value(&self, index: usize) -> $crate::Value {
                const READERS: &[fn(&$name) -> $crate::Value] = &[$(|params| $crate::Field::to_value(params.$field),)+];
                READERS[index](self)
            }

            fn from_values(values: &[$crate::Value]) -> $crate::Result<Self> {
                let mut values = values.iter().copied();
                let wrong = |name: &str| $crate::Error::Value(format!("`{name}` has no value of its own kind"));
                Ok(Self {
                    $($field: values.next().and_then($crate::Field::from_value).ok_or_else(|| wrong(stringify!($field)))?,)+
                })
            }
        }

        $crate::impl_serde!($name);
    };
}

/// Declares an enum that can be a parameter, with the name that people type for each variant.
#[macro_export]
macro_rules! choice {
    ($(#[$attribute:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $crate::reflected! {
            #[derive(Debug, Clone, Copy, PartialEq, Eq)]
            $(#[$attribute])*
            pub enum $name { $($(#[$doc])* $variant,)+ }
        }

        impl $name {
            /// Each variant, after the name that people type for it.
            pub const NAMED: &[(&str, Self)] = &[$(($text, Self::$variant)),+];
        }

        impl $crate::Field for $name {
            const KIND: $crate::Kind = $crate::Kind::Choice { type_name: stringify!($name), names: &[$($text),+] };

            fn to_value(self) -> $crate::Value {
                $crate::Value::Choice(self as usize)
            }

            fn from_value(value: $crate::Value) -> Option<Self> {
                [$(Self::$variant),+].into_iter().find(|variant| variant.to_value() == value)
            }
        }
    };
}

#[cfg(not(feature = "bevy_reflect"))]
#[doc(hidden)]
#[macro_export]
macro_rules! reflected {
    ($(#[$outer:meta])* pub struct $name:ident { $($(#[$inner:meta])* pub $field:ident: $type:ty $([$min:literal, $max:literal])?,)+ }) => {
        $(#[$outer])*
        pub struct $name { $($(#[$inner])* pub $field: $type,)+ }
    };
    ($item:item) => { $item };
}

#[cfg(feature = "bevy_reflect")]
#[doc(hidden)]
#[macro_export]
macro_rules! reflected {
    ($(#[$outer:meta])* pub struct $name:ident { $($(#[$inner:meta])* pub $field:ident: $type:ty $([$min:literal, $max:literal])?,)+ }) => {
        $crate::reflected! { @derive
            $(#[$outer])*
            pub struct $name { $($(#[$inner])* $(#[reflect(@$min as $type..=$max as $type)])? pub $field: $type,)+ }
        }
    };
    (@derive $item:item) => {
        // The derive names its crate, on which the caller does not depend.
        use $crate::reflection::*;
        #[derive($crate::reflection::bevy_reflect::Reflect)]
        $item
    };
    ($item:item) => { $crate::reflected! { @derive $item } };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! impl_serde {
    ($name:ident) => {};
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! impl_serde {
    ($name:ident) => {
        impl $crate::serde::Serialize for $name {
            fn serialize<S: $crate::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::Settings::from_params(self).serialize_values(serializer)
            }
        }

        impl<'de> $crate::serde::Deserialize<'de> for $name {
            fn deserialize<D: $crate::serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let schema = <Self as $crate::Params>::SCHEMA;
                let settings = $crate::Settings::deserialize_values(schema, deserializer)?;
                settings.to_params().map_err($crate::serde::de::Error::custom)
            }
        }
    };
}
