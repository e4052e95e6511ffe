// Where a cell lies in the compute solver's textures. Its twin is `row_in_texture` in `nine_point/gpu`.
//
// A texel holds four cells of a row. Every fourth row is stored together, so that threads which each hold four rows
// load and store neighbouring texels at the same time.
fn texel_of(cell: vec2i, cells: vec2i) -> vec2i {
    return (cell >> vec2u(2u)) + vec2i(0, (cell.y & 3) * ((cells.y + 3) >> 2u));
}
