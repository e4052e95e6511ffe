/// A mistake that the caller can fix. Its text is one sentence that says what to change.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number, name or transform that makes no sense or is out of range.
    #[error("{0}")]
    Value(String),
    /// A texture, view or target that cannot be used as it is.
    #[error("{0}")]
    Texture(String),
    /// Something larger than the device, or Minamo, allows.
    #[error("{0}")]
    Limit(String),
    /// A picture, sky or preset that cannot be read.
    #[error("{0}")]
    File(String),
}

/// A result with Minamo's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What `prepare_view` says before the first `update`.
    #[doc(hidden)]
    pub fn not_updated() -> Self {
        Self::Value("the effect has no moment to show yet; call `update` before `prepare_view`".into())
    }
}

/// Refuses NaN and infinity in `numbers`, which the message calls `what`.
pub fn check_finite(what: &str, numbers: &[f32]) -> Result<()> {
    match numbers.iter().find(|number| !number.is_finite()) {
        Some(number) => Err(Error::Value(format!("{what} must be finite, but holds {number}"))),
        None => Ok(()),
    }
}

/// Finds `typed` among `names`, ignoring letter case and the difference between `-` and `_`.
///
/// The error names the nearest match, or lists a short set whole. `what` is a noun, such as "preset".
pub fn find_name<'a>(what: &str, typed: &str, names: impl IntoIterator<Item = &'a str>) -> Result<usize> {
    let fold = |name: &str| name.trim().to_ascii_lowercase().replace('-', "_");
    let names: Vec<&str> = names.into_iter().collect();
    let wanted = fold(typed);
    if let Some(index) = names.iter().position(|name| fold(name) == wanted) {
        return Ok(index);
    }
    let likeness = names.iter().map(|name| (strsim::jaro_winkler(&wanted, &fold(name)), name));
    let hint = match likeness.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, name)) if score > 0.75 || names.len() > 12 => format!("did you mean `{name}`?"),
        _ => format!("choose from {}", names.join(", ")),
    };
    Err(Error::Value(format!("there is no {what} `{typed}`; {hint}")))
}
