// Which foam this water has.

import package::water::facet::{Facet, Varyings};
import package::water::surface::foam::{Foam, foam_at};
import package::water::surface::lace::lace;
import package::water::surface::white_water::white_water;
import package::water::switches::{BED, FIELD, SPECTRAL, SURF};

// `amount` runs from 0 to about 1.
fn foam_of(in: Varyings, facet: Facet, amount: f32) -> Foam {
    if FIELD {
        return white_water(in.rest, facet, amount);
    }
    if SURF || (BED && SPECTRAL) {
        return lace(in.rest.xz, in.world, facet, amount);
    }
    return foam_at(in.rest.xz, facet, amount);
}
