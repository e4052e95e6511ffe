// The wave source that this shader is linked with. Each has `displace` for vertices, and `wave_facet` for pixels.

@if(classic) @publish import package::water::waves::classic::{displace, wave_facet};
@if(gerstner) @publish import package::water::waves::gerstner::{displace, wave_facet};
@if(spectral) @publish import package::water::waves::spectral::{displace, wave_facet};
